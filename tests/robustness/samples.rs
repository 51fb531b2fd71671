//! Small sound files of each kind, which between them use most of what each format allows.

use nalgebra::{Point3, Vector3};
use selvedge_formats::scan::show::{Animation, Property, Shape, Show, Track, Variant};
use selvedge_formats::scan::{self, Bundle, Node};
use selvedge_geometry::{Mesh, shapes};
use selvedge_imaging::{Material, Picture, Scan, Texture};
use selvedge_pattern::Draft;

pub const OBJ: &str = "# Units: mm\nmtllib a.mtl\no cloth\nv 0 0 0 1 0 0\nv 10 0 0 0 1 0\nv 10 10 1 0 0 1\nv 0 10 0 1 1 1\n\
    v 5 15 2 0 0 0\nvt 0 0\nvt 1 0\nvt 1 1\nvn 0 0 1\ng front\nusemtl wool\ns 1\nf 1/1/1 2/2/1 3/3/1 4/1/1\nusemtl linen\n\
    f -2//1 -3//1 \\\n -1//1\nl 1 2 3\nl 4 5\n";
pub const MTL: &str =
    "newmtl wool\nKd 0.5 0.25 1\nd 0.5\nmap_Kd -s 2 2 1 -o 0.5 0 0 -clamp on a.png\nnewmtl linen\nKd 1 1 1\n";
pub const TEXT_PLY: &str = "ply\nformat ascii 1.0\ncomment TextureFile a.png\nelement vertex 4\nproperty float x\n\
    property float y\nproperty double z\nproperty uchar red\nproperty uchar green\nproperty uchar blue\nelement face 2\n\
    property list uchar int vertex_indices\nproperty list uchar float texcoord\nelement edge 1\nproperty int vertex1\n\
    end_header\n0 0 0 9 9 9\n1 0 0 9 9 9\n1 1 0 9 9 9\n0 1 1 9 9 9\n3 0 1 2 6 0 0 1 0 1 1\n3 0 2 3 6 0 0 1 1 0 1\n2\n";
pub const TEXT_STL: &str = "solid a\nfacet normal 0 0 1\nouter loop\nvertex 0 0 0\nvertex 1 0 0\nvertex 0 1 0\nendloop\n\
    endfacet\nfacet normal 0 0 1\nouter loop\nvertex 1 0 0\nvertex 1 1 1\nvertex 0 1 0\nendloop\nendfacet\nendsolid a\n";
/// Its buffer holds three points and three indices.
pub const GLTF: &str = r#"{"asset": {"version": "2.0"}, "scene": 0, "scenes": [{"nodes": [0]}],
    "nodes": [{"children": [1], "scale": [1, 2, -1], "rotation": [0, 0, 0, 1]},
              {"mesh": 0, "matrix": [1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 5, 0, 0, 1]}],
    "meshes": [{"primitives": [{"attributes": {"POSITION": 0, "COLOR_0": 0, "TEXCOORD_0": 2}, "indices": 1, "material": 0},
                               {"attributes": {"POSITION": 3}, "mode": 5}]}],
    "materials": [{"pbrMetallicRoughness": {"baseColorFactor": [1, 0.5, 1, 1], "baseColorTexture":
        {"index": 0, "extensions": {"KHR_texture_transform": {"scale": [2, 2], "rotation": 1}}}}}],
    "textures": [{"source": 0}], "images": [{"uri": "a.png"}],
    "accessors": [{"bufferView": 0, "componentType": 5126, "count": 3, "type": "VEC3", "min": [0, 0, 0], "max": [1, 1, 0]},
        {"bufferView": 1, "componentType": 5121, "count": 3, "type": "SCALAR"},
        {"bufferView": 0, "byteOffset": 4, "componentType": 5123, "normalized": true, "count": 3, "type": "VEC2"},
        {"componentType": 5126, "count": 3, "type": "VEC3", "min": [0, 0, 0], "max": [1, 1, 0], "sparse":
            {"count": 3, "indices": {"bufferView": 1, "componentType": 5121}, "values": {"bufferView": 2}}}],
    "bufferViews": [{"buffer": 0, "byteLength": 36, "byteStride": 12}, {"buffer": 0, "byteOffset": 36, "byteLength": 3},
                    {"buffer": 0, "byteLength": 36}],
    "buffers": [{"byteLength": 39,
        "uri": "data:application/octet-stream;base64,AAAAAAAAAAAAAAAAAACAPwAAAAAAAAAAAAAAAAAAgD8AAAAAAAEC"}]}"#;
/// Code and value are parted by a space here, and by a line break in the file.
const DXF: &str = "0 SECTION|2 HEADER|9 $INSUNITS|70 4|0 ENDSEC|0 SECTION|2 BLOCKS|0 BLOCK|2 gore|10 0|20 0|\
    0 LWPOLYLINE|8 1|90 3|70 1|10 0|20 0|42 0.2|10 300|20 0|10 150|20 600|0 CIRCLE|10 150|20 200|40 30|0 ENDBLK|0 ENDSEC|\
    0 SECTION|2 ENTITIES|0 INSERT|2 gore|10 900|20 0|41 1|42 1|50 30|70 1|71 1|0 LINE|10 0|20 0|11 400|21 0|\
    0 SPLINE|70 8|71 2|40 0|40 0|40 0|40 1|40 1|40 1|10 400|20 0|10 500|20 200|10 400|20 400|\
    0 ARC|10 200|20 400|40 200|50 0|51 180|0 LINE|10 0|20 400|11 0|21 0|\
    0 ELLIPSE|10 200|20 300|11 60|21 0|40 0.5|41 0|42 6.283185307179586|0 MTEXT|10 100|20 100|1 {\\fArial;front}\\P\\U+8896|\
    0 ENDSEC|0 EOF|";
pub const SVG: &str = r##"<svg xmlns="http://www.w3.org/2000/svg" width="100cm" height="80cm" viewBox="0 0 1000 800">
<defs><circle id="neck" cx="200" cy="150" r="40"/></defs>
<g id="front" transform="translate(10 20) rotate(2)" fill="none" stroke="black">
<path d="M 0 0 L 400 0 C 450 100 450 300 400 400 Q 300 450 200 400 A 120 120 0 0 1 0 400 Z"/>
<use href="#neck"/><text x="100" y="300">front</text></g>
<rect x="600" y="50" width="300" height="200" rx="20" stroke="black"/>
<polygon points="600,400 900,400 750,700" stroke="black"/></svg>"##;
pub const GARMENTCODE: &str = r#"{"pattern": {"panels": {
    "front": {"vertices": [[0, 0], [40, 0], [40, 60], [0, 60]], "translation": [-20, 80, 20], "rotation": [0, 0, 0], "edges": [
        {"endpoints": [0, 1], "curvature": {"type": "circle", "params": [50, 0, 1]}}, {"endpoints": [1, 2]},
        {"endpoints": [2, 3], "curvature": {"type": "cubic", "params": [[0.3, 0.1], [0.7, 0.1]]}}, {"endpoints": [3, 0]}]},
    "back": {"vertices": [[0, 0], [40, 0], [20, 60]], "translation": [20, 80, -20], "rotation": [0, 180, 0], "edges": [
        {"endpoints": [0, 1], "curvature": [0.5, -0.1]}, {"endpoints": [1, 2]}, {"endpoints": [2, 0]}]}},
    "stitches": [[{"panel": "front", "edge": 1}, {"panel": "back", "edge": 2}]]},
    "properties": {"units_in_meter": 100, "curvature_coords": "relative"}}"#;
pub const LIST: &str = "Finds of 1936\n\nInventory number;Fibre;Date;Notes\nF1;wool;c. 1340-1370;\"torn;\n\"\"mended\"\"\"\n\
    F2;linen;early 9th century;\nF3;silk;200 BC – AD 50;袖\nF4;wool;2nd half of the 4th c. BCE;x\n";
pub const MATRIX: &str = ",Shape,Cloth,Colour\nShape,1,3,5\nCloth,1/3,1,2.5\nColour,,,1\n";
pub const STUDY: &str = r#"{"alternatives": ["A", "B", "C"], "goal": {"name": "Best", "comparisons": [[1, 3], ["1/3", 1]],
    "children": [{"name": "Shape", "comparisons": [[1, 5, 2], ["1/5", 1, 0.5], [0.5, 2, 1]]},
                 {"name": "Cloth", "comparisons": [[1, "1/2", 1], [2, 1, 2], [1, 0.5, 1]]}]}}"#;
/// Of a cube of 100 bytes.
pub const ENVI: &str = "ENVI\ndescription = {a swatch,\n two lines}\nsamples = 4\nlines = 3\nbands = 4\nheader offset = 4\n\
    data type = 12\ninterleave = bil\nbyte order = 1\n; a remark\nwavelength units = Micrometers\n\
    wavelength = {0.4, 0.5,\n0.6, 0.7}\nbbl = {1, 1, 0, 1}\ndata ignore value = 0\nreflectance scale factor = 10000\n\
    data gain values = {1, 2, 1, 1}\ndata offset values = {0, 0, 1, 0}\n";
pub const LIGHTS: &str =
    "4\r\nC:\\set\\a 1.jpg 0.5 0 0.87\r\nb.jpg -0.5 0 0.87\r\n\"c.jpg\" 0 0,5 0,87\r\nd.jpg\t0\t-0.5\t0.87\r\n";
pub const LINES: &str = "[[[0, 0, 0], [5, 5, 0], [10, 10, 1]], [[0, 10, 0], [10, 0, 0]]]";

pub fn dxf() -> Vec<u8> {
    DXF.replace([' ', '|'], "\n").into_bytes()
}

fn texture() -> Texture {
    Texture::png("a", &Picture::from_fn(4, 4, |x, y| [60 * x as u8, 60 * y as u8, 9].into())).unwrap()
}

/// A wrinkled square of so many cells a side, 20 cm across, with a texture.
pub fn cloth(cells: u32) -> Scan {
    let mesh = shapes::sheet(cells, cells, |u, v| Point3::new(0.2 * u, 0.2 * v, 0.01 * (7.0 * u + 9.0 * v * v).sin()));
    let corner_uvs =
        (0..mesh.triangles.len()).map(|at| mesh.corners(at).map(|at| [5.0 * at.x + 0.5, 5.0 * at.y + 0.5]));
    let material = Material { texture: Some(texture()), ..Material::plain("wool", [255; 3]) };
    Scan { mesh: Mesh { corner_uvs: corner_uvs.collect(), ..mesh.clone() }, materials: vec![material] }
}

/// A cloth that can look two ways, and that moves in every way.
pub fn show() -> Show {
    let mut show = Show::of(&[Node::new("cloth", cloth(2))]);
    show.parts[0].shape_names.push("lifted".into());
    let surface = &mut show.parts[0].surfaces[0];
    let shifts = vec![Vector3::y(); surface.mesh.positions.len()];
    surface.shapes.push(Shape { turns: shifts.clone(), shifts });
    surface.finishes.push(surface.finishes[0].clone());
    let track =
        |property| Track::sampled(0, property, 0.2, |at| vec![at; if property == Property::Weights { 1 } else { 3 }]);
    show.animations.push(Animation { name: "Lift".into(), tracks: Property::ALL.map(track).into() });
    Show { variants: vec![Variant::default(); 2], first_variant: 1, ..show }
}

pub fn written_scan(extension: &str) -> Bundle {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("a").with_extension(extension);
    scan::write(&path, &[Node::new("cloth", cloth(2))]).unwrap();
    scan::load(&path).unwrap().1
}

/// With the material and the picture that it may cite.
pub fn typed_scan(name: &str, text: &str) -> Bundle {
    let files =
        [(name, text.as_bytes().into()), ("a.mtl", MTL.as_bytes().into()), ("a.png", texture().encoded[..].into())];
    Bundle { main: name.to_owned(), files: files.map(|(name, bytes)| (name.to_owned(), bytes)).into() }
}

pub fn written_pattern(template: &str, extension: &str) -> Vec<u8> {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("a").with_extension(extension);
    selvedge_formats::pattern::write(&path, &Draft::template(template).unwrap(), &Default::default()).unwrap();
    std::fs::read(path).unwrap()
}
