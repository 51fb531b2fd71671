//! Making an export small enough for where it is going.

use std::sync::Arc;

use selvedge_geometry::{Cancelled, Progress};
use selvedge_imaging::{ReduceError, Scan, Texture, reduced, shrunk};

use super::Node;

/// Fewer show nothing of a shape.
const LEAST_TRIANGLES: usize = 8;
/// For a texture that has to be painted anew, where no limit is given. Every graphics card takes it.
const USUAL_TEXTURE_SIDE: u32 = 4096;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Budget {
    /// For all nodes together. Clouds have none, and are left as they are.
    pub max_triangles: Option<usize>,
    /// The longest side of any texture, in pixels.
    pub max_texture: Option<u32>,
}

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum BudgetError {
    #[error("{allowed} triangles are too few to show everything: allow at least {needed}")]
    TooFewTriangles { allowed: usize, needed: usize },
    #[error("\"{name}\": {cause}")]
    Texture { name: String, cause: selvedge_imaging::codec::CodecError },
    #[error(transparent)]
    Cancelled(#[from] Cancelled),
}

/// The same nodes within the budget. What is within it already is not touched.
pub fn fit_budget(nodes: &[Node], budget: Budget, progress: &Progress) -> Result<Vec<Node>, BudgetError> {
    let allowances = allowances(nodes, budget.max_triangles.unwrap_or(usize::MAX))?;
    let mut shrunken = Vec::new();
    let mut fit = |node: &Node, triangles: usize| {
        let mut scan = node.scan.clone();
        if scan.mesh.triangles.len() > triangles {
            scan = reduced(&scan, triangles, budget.max_texture.unwrap_or(USUAL_TEXTURE_SIDE), progress)?.into();
        }
        if let Some(longest) = budget.max_texture {
            shrink_textures(&mut scan, longest, &mut shrunken)?;
        }
        Ok(Node { scan, ..node.clone() })
    };
    let fitted = nodes.iter().zip(allowances).enumerate().map(|(index, (node, triangles))| {
        progress.report("Simplifying", index as f32 / nodes.len() as f32)?;
        fit(node, triangles).map_err(|error| match error {
            ReduceError::Codec(cause) => BudgetError::Texture { name: node.name.clone(), cause },
            ReduceError::Cancelled(cancelled) => cancelled.into(),
        })
    });
    fitted.collect()
}

/// Shares the triangles out by how large and how detailed each node is. What one does not need goes to the others.
fn allowances(nodes: &[Node], allowed: usize) -> Result<Vec<usize>, BudgetError> {
    let counts: Vec<_> = nodes.iter().map(|node| node.scan.mesh.triangles.len()).collect();
    if counts.iter().sum::<usize>() <= allowed {
        return Ok(counts);
    }
    let mut shares: Vec<_> = counts.iter().map(|&count| count.min(LEAST_TRIANGLES)).collect();
    let needed = shares.iter().sum();
    let mut spare = allowed.checked_sub(needed).ok_or(BudgetError::TooFewTriangles { allowed, needed })?;
    let claim = |node: &Node| {
        let scale = node.placement.fixed_view::<3, 3>(0, 0).norm();
        (scale * (node.scan.mesh.area() * node.scan.mesh.triangles.len() as f64).sqrt()).max(f64::MIN_POSITIVE.sqrt())
    };
    let claims: Vec<_> = nodes.iter().map(claim).collect();
    let mut order: Vec<_> = (0..nodes.len()).collect();
    let hunger = |node: usize| (counts[node] - shares[node]) as f64 / claims[node];
    order.sort_by(|&a, &b| hunger(a).total_cmp(&hunger(b)));
    for (served, &node) in order.iter().enumerate() {
        let share = claims[node] / order[served..].iter().map(|&other| claims[other]).sum::<f64>();
        let more = ((spare as f64 * share) as usize).min(counts[node] - shares[node]);
        shares[node] += more;
        spare -= more;
    }
    Ok(shares)
}

/// `shrunken` remembers each texture with its smaller form, since many nodes may share one.
fn shrink_textures(scan: &mut Arc<Scan>, longest: u32, shrunken: &mut Vec<[Texture; 2]>) -> Result<(), ReduceError> {
    for index in 0..scan.materials.len() {
        let is_large = |texture: &Texture| texture.size().is_some_and(|(width, height)| width.max(height) > longest);
        let Some(large) = scan.materials[index].texture.clone().filter(is_large) else { continue };
        let small = match shrunken.iter().find(|[known, _]| *known == large) {
            Some([_, small]) => small.clone(),
            None => {
                let small = Texture::jpeg(&large.name, &shrunk(&large.decode()?, longest))?;
                shrunken.push([large, small.clone()]);
                small
            }
        };
        Arc::make_mut(scan).materials[index].texture = Some(small);
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use selvedge_geometry::shapes;
    use selvedge_imaging::{Material, Picture};

    use super::*;

    fn fitted(
        nodes: &[Node],
        max_triangles: Option<usize>,
        max_texture: Option<u32>,
    ) -> Result<Vec<Node>, BudgetError> {
        fit_budget(nodes, Budget { max_triangles, max_texture }, &Progress::default())
    }

    #[test]
    fn the_budget_is_met_and_used_and_every_node_is_still_there() {
        let balls = [(1.0, 40), (0.01, 30), (2.0, 3)].map(|(radius, rings)| shapes::sphere(radius, rings));
        let nodes = balls.map(|ball| Node::new("ball", Scan::from(ball)));
        for allowed in [24, 300, 5000] {
            let nodes = fitted(&nodes, Some(allowed), None).unwrap();
            let counts: Vec<_> = nodes.iter().map(|node| node.scan.mesh.triangles.len()).collect();
            assert!((allowed - 6..=allowed).contains(&counts.iter().sum()) && !counts.contains(&0), "{counts:?}");
        }
        assert_eq!(fitted(&nodes, Some(100_000), Some(64)).unwrap(), nodes);
        assert_eq!(fitted(&nodes, Some(5), None), Err(BudgetError::TooFewTriangles { allowed: 5, needed: 24 }));
    }

    #[test]
    fn a_large_texture_shrinks_in_proportion() {
        let texture = Texture::png("linen", &Picture::new(300, 150)).ok();
        let materials = vec![Material { texture, ..Material::plain("linen", [255; 3]) }];
        let nodes = fitted(&[Node::new("ball", Scan { mesh: shapes::sphere(1.0, 4), materials })], None, Some(100));
        assert_eq!(nodes.unwrap()[0].scan.materials[0].texture.as_ref().unwrap().size(), Some((100, 50)));
    }
}
