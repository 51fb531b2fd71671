use selvedge_formats::scan::show::Show;
use selvedge_geometry::shapes;

use crate::program::Desk;

#[test]
fn each_variant_gets_a_plain_file_and_no_file_needs_an_extension() {
    let desk = Desk::new();
    desk.json("drape egyptian-tunic --edge-mm 50 --each-variant -o tunic.glb");
    let whole = desk.text("tunic.glb");
    assert!(whole.contains("KHR_materials_variants") && whole.contains("KHR_materials_sheen"));
    assert!(whole.contains("normalTexture") && !whole.contains("extensionsRequired"));
    let colours = ["as-found", "reconstructed", "evidence"].map(|variant| {
        let name = format!("tunic-{variant}.glb");
        assert!(!desk.text(&name).contains("KHR_materials_variants"));
        Show::load(&desk.path(&name)).unwrap().parts[0].surfaces[0].finish(0).colour
    });
    let whole = Show::load(&desk.path("tunic.glb")).unwrap();
    assert_eq!(colours, [0, 1, 2].map(|variant| whole.parts[0].surfaces[0].finish(variant).colour));
    assert!(colours[0] != colours[1] && colours[1] != colours[2]);
    // Elsewhere there is always a display, and it would be shown.
    #[cfg(target_os = "linux")]
    desk.refuses("present tunic.glb", &["window", "--web-page"]);
}

#[test]
fn a_scan_keeps_its_place_unless_a_preset_stands_it_on_the_origin() {
    let desk = Desk::new();
    desk.write_scan("hem.ply", shapes::sheet(4, 4, |u, v| [5.0 + u, 3.0 + v, 0.0].into()));
    desk.json("convert hem.ply --unit m -o own.glb");
    desk.json("convert hem.ply --unit m --preset web -o stood.glb");
    let corners = ["own.glb", "stood.glb"].map(|name| <[f64; 3]>::from(desk.mesh(name).bounds().unwrap().min));
    assert_eq!(corners, [[5.0, 3.0, 0.0], [-0.5, 0.0, 0.0]]);
}

#[test]
fn a_web_page_keeps_text_as_text_and_fetches_only_a_pinned_viewer() {
    let desk = Desk::new();
    desk.write_scan("hem.ply", shapes::sphere(0.1, 6));
    let labels = "--title <img/src=x> --caption-of hem=</script>worn --licence CC0";
    desk.json(&format!("convert hem.ply --unit m {labels} -o find.selvedge"));
    desk.json("convert find.selvedge --web-page online.html");
    let page = desk.text("online.html");
    assert!(
        ["&lt;img/src=x&gt;", "&lt;/script&gt;worn", "CC0", "integrity=\"sha384-"]
            .iter()
            .all(|words| page.contains(words))
    );
    assert!(!page.contains("<img") && page.matches("https://").count() == 1);

    desk.write("viewer.js", "customElements.define('model-viewer'); 'THREE.WebGLRenderer: '");
    desk.json("convert find.selvedge --web-page offline.html --model-viewer viewer.js");
    assert!(!desk.text("offline.html").contains("https://"));
    desk.refuses(
        "convert find.selvedge --web-page other.html --model-viewer hem.ply",
        &["hem.ply", "not model-viewer"],
    );
    assert!(!desk.path("other.html").exists());
}
