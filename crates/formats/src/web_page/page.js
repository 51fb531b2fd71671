"use strict";
const viewer = document.querySelector("model-viewer");
const all = (selector) => [...document.querySelectorAll(selector)];
const [variants, films, hotspots] = ["[data-variant]", "[data-animation]", ".hotspot"].map(all);
const firstVariant = variants.findIndex((button) => button.getAttribute("aria-pressed") === "true");
const turns = !matchMedia("(prefers-reduced-motion: reduce)").matches;
const status = document.getElementById("status");
const LEVEL = viewer.dataset.pitch, FILL = 0.88;
const numbers = (text) => text.split(" ").map(parseFloat);

// From how far a box of this size stays in view, however it is turned.
function distanceFor([x, y, z]) {
  const across = Math.max(x, z), needed = Math.max(y + across * Math.cos(parseFloat(LEVEL)) / 2, (across * viewer.clientHeight) / viewer.clientWidth) / FILL;
  return needed / 2 / Math.tan((viewer.getFieldOfView() * Math.PI) / 360) + Math.min(x, z) / 2;
}

function press(buttons, chosen, panels = []) {
  buttons.forEach((button, index) => button.setAttribute("aria-pressed", index === chosen));
  panels.forEach((panel, index) => (panel.hidden = index !== chosen));
}

// `yaw` is about the model, which the turntable may have turned many times. The camera takes the short way round.
function look(target, yaw, pitch, metres) {
  const now = viewer.getCameraOrbit().theta, turn = yaw + viewer.turntableRotation - now;
  viewer.cameraTarget = target;
  viewer.cameraOrbit = `${now + Math.atan2(Math.sin(turn), Math.cos(turn))}rad ${pitch} ${metres}m`;
}

function showVariant(index) {
  press(variants, index, all(".variant"));
  if (variants.length > 1) viewer.variantName = variants[index].dataset.variant;
}

// The page keeps the animation's time itself, and stops just short of its end, where everything is at rest.
let nextFrame = 0;
function settle() {
  if (nextFrame) viewer.currentTime = viewer.duration - 1e-3;
  cancelAnimationFrame(nextFrame);
  nextFrame = 0;
  document.body.classList.remove("playing");
  press(films, -1);
}

function showHotspot(index) {
  settle();
  press(hotspots, index, all("article"));
  document.getElementById("invitation").hidden = index >= 0 || hotspots.length === 0;
  viewer.autoRotate = turns && index < 0;
  const size = viewer.getDimensions();
  if (index < 0) return look("auto auto auto", 0, LEVEL, distanceFor([size.x, size.y, size.z]));
  const { position, normal, across } = hotspots[index].dataset, [x, y, z] = numbers(normal);
  look(position, Math.atan2(x, z), `${Math.acos(Math.max(-0.6, Math.min(0.9, y)))}rad`, distanceFor([+across, +across, 0]));
}

async function play(index) {
  const { animation, target, size } = films[index].dataset;
  showHotspot(-1);
  viewer.autoRotate = false;
  look(target, 0.3, LEVEL, distanceFor(numbers(size)));
  viewer.animationName = animation;
  await viewer.updateComplete;
  let [second, then] = [0, performance.now()];
  const step = () => {
    // A browser that stalls, as it may to compile a shader, must not skip the film.
    second += Math.min(performance.now() - then, 400) / 1000;
    then = performance.now();
    if (second >= viewer.duration) return showHotspot(-1);
    viewer.currentTime = second;
    nextFrame = requestAnimationFrame(step);
  };
  step();
  document.body.classList.add("playing");
  press(films, index);
}

function reset() {
  if (firstVariant >= 0) showVariant(firstVariant);
  showHotspot(-1);
}

let idle;
function touched() {
  clearTimeout(idle);
  idle = setTimeout(reset, 1000 * document.body.dataset.idleSeconds);
}

viewer.addEventListener("load", () => {
  status.hidden = true;
  showHotspot(-1);
  viewer.jumpCameraToGoal();
  const toggle = (button, index) => showHotspot(button.getAttribute("aria-pressed") === "true" ? -1 : index);
  hotspots.forEach((button, index) => (button.onclick = () => toggle(button, index)));
  variants.forEach((button, index) => (button.onclick = () => showVariant(index)));
  films.forEach((button, index) => (button.onclick = () => play(index)));
  document.getElementById("reset").onclick = reset;
  for (const kind of ["pointerdown", "pointermove", "wheel", "keydown"]) addEventListener(kind, touched, { capture: true, passive: true });
});
viewer.addEventListener("error", () => (status.textContent = "This browser cannot show the model. It needs WebGL."));
addEventListener("load", () => {
  if (!customElements.get("model-viewer")) status.textContent = "The 3D viewer could not be fetched. Check the network.";
});

const letters = atob(document.getElementById("model").textContent), bytes = new Uint8Array(letters.length);
for (let at = 0; at < bytes.length; at++) bytes[at] = letters.charCodeAt(at);
viewer.setAttribute("src", URL.createObjectURL(new Blob([bytes], { type: "model/gltf-binary" })));
