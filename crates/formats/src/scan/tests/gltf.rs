use base64::Engine;
use serde_json::{Value, json};

use super::*;

const SQUARE: [[f32; 3]; 4] = [[0.0, 0.0, 0.0], [1.0, 0.0, 0.0], [0.0, 1.0, 0.0], [1.0, 1.0, 0.0]];

/// A strip of two triangles in view 0, and further views each in a buffer of its own.
fn document(more: &[&[u8]]) -> Value {
    let parts = || [bytemuck::cast_slice(&SQUARE)].into_iter().chain(more.iter().copied());
    let uri = |bytes| format!("data:application/gltf-buffer;base64,{}", base64::prelude::BASE64_STANDARD.encode(bytes));
    json!({
        "asset": { "version": "2.0" },
        "buffers": parts().map(|bytes| json!({ "byteLength": bytes.len(), "uri": uri(bytes) })).collect::<Value>(),
        "bufferViews": parts().zip(0..).map(|(bytes, at)| json!({ "buffer": at, "byteLength": bytes.len() })).collect::<Value>(),
        "accessors": [{ "bufferView": 0, "componentType": 5126, "count": 4, "type": "VEC3" }, {}],
        "meshes": [{ "primitives": [{ "attributes": { "POSITION": 0 }, "mode": 5 }] }],
        "nodes": [{ "mesh": 0 }],
    })
}

fn text(mut json: Value) -> String {
    json["accessors"].as_array_mut().unwrap().retain(|accessor| *accessor != json!({}));
    json.to_string()
}

fn read(json: Value) -> selvedge_geometry::Mesh {
    mesh_of("a.gltf", text(json))
}

fn with_attribute(name: &str, bytes: &[u8], accessor: Value) -> Value {
    let mut json = document(&[bytes]);
    json["accessors"][1] = accessor;
    json["meshes"][0]["primitives"][0]["attributes"][name] = 1.into();
    json
}

#[test]
fn strips_fans_and_points() {
    for (mode, triangles) in [(5, vec![[0, 1, 2], [1, 3, 2]]), (6, vec![[0, 1, 2], [0, 2, 3]]), (0, vec![])] {
        let mut json = document(&[]);
        json["meshes"][0]["primitives"][0]["mode"] = mode.into();
        assert_eq!(read(json).triangles, triangles);
    }
}

#[test]
fn a_mirrored_node_far_from_zero_keeps_its_front_and_its_place() {
    let mut json = document(&[]);
    json["nodes"] =
        json!([{ "translation": [512_345.678_9, 0, 0], "children": [1] }, { "mesh": 0, "scale": [-0.01, 0.01, 1] }]);
    let mesh = read(json);
    assert!((mesh.point(1).x - 512_345.668_9).abs() < 1e-7 && mesh.area_normal(0).z > 0.0);
}

#[test]
fn quantised_and_sparse_positions() {
    let stored: [i16; 16] = [0, 0, 0, 9, 32767, 0, 0, 9, 0, 32767, 0, 9, 32767, 32767, 0, 9];
    let accessor = json!({ "bufferView": 1, "componentType": 5122, "normalized": true, "count": 4, "type": "VEC3" });
    let mut quantised = with_attribute("POSITION", bytemuck::cast_slice(&stored), accessor);
    quantised["bufferViews"][1]["byteStride"] = 8.into();
    assert_eq!(read(quantised), read(document(&[])));

    let mut sparse = document(&[&[3], bytemuck::cast_slice(&[1.0_f32, 1.0, 5.0])]);
    sparse["accessors"][0]["sparse"] =
        json!({ "count": 1, "indices": { "bufferView": 1, "componentType": 5121 }, "values": { "bufferView": 2 } });
    assert_eq!(read(sparse).point(3), Point3::new(1.0, 1.0, 5.0));
}

#[test]
fn vertex_colours_are_linear() {
    let accessor = json!({ "bufferView": 1, "componentType": 5126, "count": 4, "type": "VEC3" });
    let json = with_attribute("COLOR_0", bytemuck::cast_slice(&[[0.2159_f32, 1.0, 0.0]; 4]), accessor);
    assert_eq!(read(json).colours[0], [128, 255, 0]);
}

#[test]
fn a_texture_transform_is_worked_in_and_a_missing_picture_is_named() {
    let accessor = json!({ "bufferView": 1, "componentType": 5126, "count": 4, "type": "VEC2" });
    let mut json = with_attribute("TEXCOORD_1", bytemuck::cast_slice(&[[1.0_f32, 0.0]; 4]), accessor);
    let transform = json!({ "offset": [0.1, 0.9], "scale": [0.5, 1], "rotation": std::f64::consts::FRAC_PI_2 });
    let info = json!({ "index": 0, "texCoord": 1, "extensions": { "KHR_texture_transform": transform } });
    json["materials"] = json!([{ "pbrMetallicRoughness": { "baseColorTexture": info } }]);
    (json["textures"], json["images"]) = (json!([{ "source": 0 }]), json!([{ "uri": "red%20wool.png" }]));
    json["meshes"][0]["primitives"][0]["material"] = 0.into();
    let Loaded { scan, warnings, .. } = attempt("a.gltf", text(json)).unwrap();
    let [u, v] = scan.mesh.corner_uvs[0][0];
    assert!((u - 0.1).abs() < 1e-6 && (v - 0.4).abs() < 1e-6 && warnings[0].contains("red wool.png"));
}

#[test]
fn meshopt_compression() {
    use meshopt_rs::vertex::{VertexEncodingVersion, buffer};
    let mut packed = vec![0; buffer::encode_vertex_buffer_bound(4, 12)];
    let length = buffer::encode_vertex_buffer(&mut packed, &SQUARE, VertexEncodingVersion::V0).unwrap();
    let mut json = document(&[&packed]);
    json["buffers"][0] = json!({ "byteLength": 48 });
    let packing = json!({ "buffer": 1, "byteLength": length, "byteStride": 12, "count": 4, "mode": "ATTRIBUTES" });
    json["bufferViews"][0]["extensions"] = json!({ "EXT_meshopt_compression": packing });
    assert_eq!(read(json), read(document(&[])));
}

#[test]
fn draco_compression() {
    use draco_core::*;
    let (mut source, mut positions) = (Mesh::new(), PointAttribute::new());
    positions.init(GeometryAttributeType::Position, 3, DataType::Float32, false, 4);
    positions.buffer_mut().write(0, bytemuck::cast_slice(&SQUARE));
    source.set_num_points(4);
    source.add_attribute(positions);
    [[0, 1, 2], [1, 3, 2]].into_iter().for_each(|face| source.add_face(face.map(PointIndex)));
    let (mut encoder, mut packed) = (MeshEncoder::new(), EncoderBuffer::new());
    encoder.set_mesh(source);
    encoder.encode(&EncoderOptions::new(), &mut packed).unwrap();

    let mut json = document(&[packed.data()]);
    json["accessors"][0]["bufferView"] = Value::Null;
    let packing = json!({ "KHR_draco_mesh_compression": { "bufferView": 1, "attributes": { "POSITION": 0 } } });
    json["meshes"][0]["primitives"][0] = json!({ "attributes": { "POSITION": 0 }, "extensions": packing });
    let mesh = read(json);
    assert!(mesh.triangles.len() == 2 && (mesh.area() - 1.0).abs() < 1e-3);
}

#[test]
fn cycles_boasts_splats_and_missing_buffers_are_refused_by_name() {
    let changed = |pointer: &str, name: &str, value: Value| {
        let mut json = document(&[]);
        json["scenes"] = json!([{ "nodes": [0] }]);
        json.pointer_mut(pointer).unwrap()[name] = value;
        refusal("a.gltf", text(json))
    };
    assert!(changed("/nodes/0", "children", json!([0])).contains("own ancestor"));
    assert!(changed("/accessors/0", "count", json!(u64::MAX)).contains("limit"));
    assert!(changed("/accessors/0", "count", json!(5)).contains("cut short"));
    assert!(changed("/buffers/0", "uri", json!("lost.bin")).contains("lost.bin"));
    assert!(changed("", "extensionsUsed", json!(["KHR_gaussian_splatting"])).contains("Gaussian splat"));
}

#[test]
fn an_export_has_named_nodes_matte_two_sided_materials_and_no_extension() {
    let cloud = selvedge_geometry::Mesh::new(SQUARE.map(Point3::from).to_vec(), vec![]);
    let nodes =
        [Node::new("sleeve \"A\"", cloth(2)), Node::new("again", cloth(2)), Node::new("dust", Scan::from(cloud))];
    let json: Value = serde_json::from_slice(&Folder::new().written("a.gltf", &nodes)).unwrap();
    assert_eq!((&json["nodes"][0]["name"], &json["extensionsUsed"]), (&json!("sleeve \"A\""), &Value::Null));
    assert_eq!((json["images"].as_array().unwrap().len(), &json["meshes"][2]["primitives"][0]["mode"]), (2, &json!(0)));
    let is_matte =
        |material: &Value| material["doubleSided"] == true && material["pbrMetallicRoughness"]["metallicFactor"] == 0;
    assert!(json["materials"].as_array().unwrap().iter().all(is_matte));
    ::gltf::Gltf::from_slice(json.to_string().as_bytes()).unwrap();
}
