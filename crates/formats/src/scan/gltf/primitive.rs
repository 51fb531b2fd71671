//! One glTF primitive as a mesh in its node's frame.

use gltf::json::accessor::Accessor;
use gltf::json::mesh::{Mode, Primitive, Semantic};
use gltf::json::validation::Checked;
use nalgebra::{Point2, Point3, Vector3};
use selvedge_geometry::Mesh;
use selvedge_imaging::srgb;

use super::accessor;
use super::document::{Document, cited};
use super::draco::Unpacked;
use super::materials::Coat;
use crate::Cause;
use crate::scan::polygon;

/// How many vertices and triangles the primitive says it has.
pub fn promised(document: &Document, primitive: &Primitive) -> Result<(usize, usize), Cause> {
    let count = |accessor: &Accessor| accessor.count.0.min(u32::MAX.into()) as usize;
    let vertices = attribute_of(document, primitive, &Semantic::Positions)?.map_or(0, count);
    let corners = indices_of(document, primitive)?.map_or(vertices, count);
    Ok((vertices, if primitive.mode == Checked::Valid(Mode::Triangles) { corners / 3 } else { corners }))
}

fn attribute_of<'a>(document: &'a Document, part: &Primitive, name: &Semantic) -> Result<Option<&'a Accessor>, Cause> {
    let index = part.attributes.get(&Checked::Valid(name.clone()));
    index.map(|index| cited(&document.root.accessors, index.value(), "accessor")).transpose()
}

fn indices_of<'a>(document: &'a Document, primitive: &Primitive) -> Result<Option<&'a Accessor>, Cause> {
    primitive.indices.map(|index| cited(&document.root.accessors, index.value(), "accessor")).transpose()
}

/// Lines are no part of a surface, and give an empty mesh.
pub fn read(document: &Document, primitive: &Primitive, coat: &Coat) -> Result<Mesh, Cause> {
    let Checked::Valid(mode @ (Mode::Points | Mode::Triangles | Mode::TriangleStrip | Mode::TriangleFan)) =
        primitive.mode
    else {
        return Ok(Mesh::default());
    };
    let source = Source { document, primitive, draco: Unpacked::of(document, primitive)? };
    let positions = source.attribute(Semantic::Positions, |values| Point3::from(values).cast())?;
    let normals = source.attribute(Semantic::Normals, |values| Vector3::from(values).cast())?;
    let colours = source.attribute(Semantic::Colors(0), |light| light.map(|part| srgb::from_linear(part as f32)))?;
    let place = |uv: [f64; 2]| <[f32; 2]>::from(coat.texture_from_uv.transform_point(&Point2::from(uv).cast()));
    let uvs = source.attribute(Semantic::TexCoords(coat.uv_set), place)?;
    if [normals.len(), colours.len(), uvs.len()].iter().any(|&count| count != 0 && count != positions.len()) {
        return Err(Cause::damaged("a mesh has attributes of different lengths"));
    }

    let indices = source.indices(positions.len())?;
    let triangles: Vec<_> = match mode {
        Mode::Points => Vec::new(),
        Mode::TriangleStrip if source.draco.is_none() => polygon::strip(&indices).collect(),
        Mode::TriangleFan => indices.windows(2).skip(1).map(|edge| [indices[0], edge[0], edge[1]]).collect(),
        _ => indices.as_chunks().0.to_vec(),
    };
    let with_uvs = if uvs.is_empty() { &[][..] } else { &triangles };
    let corner_uvs = with_uvs.iter().map(|corners| corners.map(|vertex| uvs[vertex as usize])).collect();
    let triangle_materials = vec![coat.material; if coat.material == 0 { 0 } else { triangles.len() }];
    Ok(Mesh { normals, colours, corner_uvs, triangle_materials, ..Mesh::new(positions, triangles) })
}

struct Source<'a> {
    document: &'a Document<'a>,
    primitive: &'a Primitive,
    draco: Option<Unpacked>,
}

impl Source<'_> {
    /// Empty where the primitive lacks it.
    fn attribute<const N: usize, T: Clone>(
        &self,
        name: Semantic,
        convert: impl Fn([f64; N]) -> T,
    ) -> Result<Vec<T>, Cause> {
        let Some(accessor) = attribute_of(self.document, self.primitive, &name)? else { return Ok(Vec::new()) };
        if let Some(stored) = self.draco.as_ref().and_then(|draco| draco.attribute(&name.to_string(), N)) {
            let scale = accessor::scale(accessor)?;
            return Ok(stored
                .as_chunks()
                .0
                .iter()
                .map(|parts| convert(parts.map(|part| scale * f64::from(part))))
                .collect());
        }
        if accessor.count.0 > promised(self.document, self.primitive)?.0 as u64 {
            return Err(Cause::damaged("a mesh has attributes of different lengths"));
        }
        accessor::read(self.document, accessor, convert)
    }

    fn indices(&self, vertices: usize) -> Result<Vec<u32>, Cause> {
        let indices = match (&self.draco, indices_of(self.document, self.primitive)?) {
            (Some(draco), _) => draco.indices(),
            (None, Some(accessor)) => accessor::read(self.document, accessor, |[index]| index as u32)?,
            (None, None) => (0..vertices as u32).collect(),
        };
        if indices.iter().any(|&vertex| vertex as usize >= vertices) {
            return Err(Cause::damaged("a face cites a vertex that its mesh does not have"));
        }
        Ok(indices)
    }
}
