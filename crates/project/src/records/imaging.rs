//! What lies behind a capture whose picture the program worked out. The files themselves are in the capture's original.
//!
//! These records name that original by its hash, and belong to no capture, since splitting a picture makes several of it.

use serde::{Deserialize, Serialize};

use crate::Digest;

/// Normals and albedo, from photographs under known lights.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Relief {
    pub original: Digest,
    /// Each photograph's name in the original, and the direction to its light: x right, y up, z to the camera.
    pub lights: Vec<(String, [f64; 3])>,
    /// Whether the photographs' numbers were taken to be linear, and not sRGB.
    pub is_linear: bool,
    /// How far the photographs usually lie from a matt surface, as a share of their brightness.
    pub misfit: f64,
    /// The photographs that disagree with the rest.
    pub odd: Vec<String>,
    /// Two little-endian `i16` a pixel: x and y as shares of 32,767, or both -32,768 where there is no normal.
    pub normals: Digest,
    /// A PNG.
    pub albedo: Digest,
}

/// A hyperspectral cube, and what a person has said of it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Cube {
    pub original: Digest,
    pub files: CubeFiles,
    /// A white standard that lies in the picture.
    pub white: Option<Patch>,
    pub stains: Vec<Patch>,
    pub cleaning: Option<StainRemoval>,
    pub labels: Vec<FibreLabel>,
}

/// Each is a header and then its data.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct CubeFiles {
    pub cube: [Digest; 2],
    pub white: Option<[Digest; 2]>,
    pub dark: Option<[Digest; 2]>,
}

/// What a round brush covers along a path, in the cube's pixels.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Patch {
    pub path: Vec<[f64; 2]>,
    pub radius: f64,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum StainRemoval {
    /// Of the minimum noise fraction, counted from 1.
    Dropping {
        components: Vec<usize>,
    },
    /// With no range of clean bands, they are found.
    Blending {
        clean: Option<[f64; 2]>,
    },
    Subtracting,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct FibreLabel {
    pub fibre: String,
    pub patch: Patch,
}

impl super::Owned for Relief {}

impl super::Owned for Cube {}
