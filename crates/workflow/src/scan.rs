//! Scans, into the project and out of it again.

use std::path::Path;
use std::sync::Arc;

use selvedge_formats::scan::{self as format, Bundle, Loaded};
use selvedge_geometry::{Bounds, Mesh, Unit};
use selvedge_imaging::Scan;
use selvedge_imaging::render::Paint;
use selvedge_project::records::{Medium, Original, Source};

use crate::error::About;
use crate::{Footprint, Result, Work};

impl Footprint for Scan {
    fn bytes(&self) -> usize {
        let mesh = &self.mesh;
        let textures =
            self.materials.iter().filter_map(|material| material.texture.as_ref()).map(|texture| texture.encoded.len());
        15 * mesh.positions.len()
            + 12 * (mesh.triangles.len() + mesh.normals.len())
            + 24 * mesh.corner_uvs.len()
            + textures.sum::<usize>()
    }
}

/// glTF is in metres by definition, but one exported from here says when that was only a guess.
pub(crate) fn load(work: &Work, path: &Path) -> Result<(Loaded, Bundle)> {
    /// The names of nodes come before the bulk of either form of the file.
    const HEADER_BYTES: usize = 1 << 20;
    let (mut loaded, bundle) = format::load(path)?;
    loaded.warnings.iter().for_each(|warning| work.warn(path.display(), warning));
    let mark = format!("({})", crate::exhibit::SCALE_UNKNOWN);
    let is_marked =
        |bytes: &Arc<[u8]>| bytes.windows(mark.len()).take(HEADER_BYTES).any(|window| window == mark.as_bytes());
    loaded.unit.take_if(|_| bundle.files.get(&bundle.main).is_some_and(is_marked));
    Ok((loaded, bundle))
}

/// Stores the file with its materials and textures. The unit is the one that the file states, if it does.
pub(crate) fn take_in(work: &Work, path: &Path) -> Result<(Source, Option<Unit>)> {
    let (loaded, bundle) = load(work, path)?;
    let files = bundle.files.into_iter().map(|(name, bytes)| Ok((name, work.snapshot.store(bytes)?)));
    let original = Original { main: bundle.main, files: files.collect::<Result<_>>()? };
    let medium = medium_of(&loaded.scan);
    work.cache.put(&original, Arc::new(loaded.scan));
    Ok((Source { original, medium, kept: None, tilt: None, doubt: None }, loaded.unit))
}

pub(crate) fn medium_of(scan: &Scan) -> Medium {
    let mesh = &scan.mesh;
    Medium::Scan {
        vertices: mesh.positions.len(),
        triangles: mesh.triangles.len(),
        bounds: mesh.bounds().map_or_else(Default::default, |bounds| [bounds.min.into(), bounds.max.into()]),
        area: mesh.area(),
        textured: scan.is_textured(),
        vertex_colours: !mesh.colours.is_empty(),
    }
}

/// `None` for a photograph.
pub fn bounds_of(source: &Source) -> Option<Bounds> {
    let Medium::Scan { bounds: [min, max], .. } = source.medium else { return None };
    Some(Bounds { min: min.into(), max: max.into() })
}

/// Before any cropping.
pub fn whole(work: &Work, original: &Original) -> Result<Arc<Scan>> {
    work.cache.get_or_make(original, || {
        let files = original.files.iter().map(|(name, digest)| Ok((name.clone(), work.snapshot.load(digest)?)));
        let bundle = Bundle { main: original.main.clone(), files: files.collect::<Result<_>>()? };
        Ok(format::parse(&bundle).about(&original.main)?.scan)
    })
}

/// The part that is the fragment.
pub fn kept(work: &Work, source: &Source) -> Result<Arc<Scan>> {
    if source.kept.is_none() {
        return whole(work, &source.original);
    }
    work.cache.get_or_make(&(&source.original, &source.kept), || {
        let whole = whole(work, &source.original)?;
        Ok(crate::crop::part(&whole, &crate::crop::selection(work, source, &whole.mesh)?))
    })
}

/// The surface with its textures turned into vertex colours, for work that reads colour.
pub(crate) fn coloured(scan: &Arc<Scan>) -> Arc<Scan> {
    if !scan.is_textured() {
        return scan.clone();
    }
    let Mesh { origin, positions, triangles, .. } = &scan.mesh;
    let bare = Mesh::new(positions.clone(), triangles.clone());
    Arc::new(Mesh { origin: *origin, colours: Paint::new(scan).at_vertices(), ..bare }.into())
}

/// Scans that lie in one frame, as one. Among meshes a cloud's points would be lost, so each becomes a small triangle.
pub(crate) fn together(scans: Vec<Scan>) -> Option<Scan> {
    const MOST_TILES: usize = 200_000;
    let has_mesh = scans.iter().any(|scan| !scan.mesh.is_cloud());
    let alike = |scan: Scan| if has_mesh && scan.mesh.is_cloud() { scan.mesh.tiles(MOST_TILES).into() } else { scan };
    scans.into_iter().map(alike).reduce(|mut whole, scan| {
        whole.append(&scan);
        whole
    })
}
