//! The choices that shape an exhibit.

use selvedge_formats::scan::Budget;

/// Where an exhibit is going.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Preset {
    Web,
    /// A phone's AR viewer may draw only the fronts of triangles, and plays any animation unasked.
    Ar,
    Archive,
}

impl Preset {
    pub const ALL: [Self; 3] = [Self::Web, Self::Ar, Self::Archive];

    pub fn name(self) -> &'static str {
        match self {
            Self::Web => "Web",
            Self::Ar => "Phone AR",
            Self::Archive => "Archive",
        }
    }

    pub fn purpose(self) -> &'static str {
        match self {
            Self::Web => "Small enough for a web page, with variants and animations.",
            Self::Ar => "Lighter, with real back faces on the cloth and no animations.",
            Self::Archive => {
                "Every triangle and every pixel. The fragments on the garment are not compressed with loss."
            }
        }
    }

    pub fn budget(self) -> Budget {
        match self {
            Self::Web => Budget { max_triangles: Some(150_000), max_texture: Some(2048) },
            Self::Ar => Budget { max_triangles: Some(100_000), max_texture: Some(1024) },
            Self::Archive => Budget::default(),
        }
    }

    /// In all textures together. Each takes over five bytes of a graphics card's memory.
    pub(super) fn most_pixels(self) -> u64 {
        match self {
            Self::Web => 10_000_000,
            Self::Ar => 6_000_000,
            Self::Archive => u64::MAX,
        }
    }
}

/// One way of colouring a garment.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Variant {
    /// The fragments as they are, on plain cloth.
    AsFound,
    /// Filled, recoloured and patterned all over.
    Reconstructed,
    /// By how well each part is known.
    Evidence,
}

impl Variant {
    pub const ALL: [Self; 3] = [Self::AsFound, Self::Reconstructed, Self::Evidence];

    pub fn name(self) -> &'static str {
        match self {
            Self::AsFound => "As found",
            Self::Reconstructed => "Reconstructed",
            Self::Evidence => "Evidence",
        }
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Staging {
    /// With none, scans are kept whole, and only the pictures on a garment are held to the web's budget.
    pub preset: Option<Preset>,
    /// A limit that is set here takes the place of the preset's.
    pub budget: Budget,
    /// A plain file of this one alone.
    pub variant: Option<Variant>,
    pub is_without_animations: bool,
    /// It is not moved to stand on the origin.
    pub keeps_coordinates: bool,
}

impl Staging {
    pub fn limits(&self) -> Budget {
        let usual = self.preset.map(Preset::budget).unwrap_or_default();
        Budget {
            max_triangles: self.budget.max_triangles.or(usual.max_triangles),
            max_texture: self.budget.max_texture.or(usual.max_texture),
        }
    }

    pub(super) fn variants(&self) -> Vec<Variant> {
        self.variant.map_or(Variant::ALL.to_vec(), |only| vec![only])
    }

    pub(super) fn has_back_faces(&self) -> bool {
        self.preset == Some(Preset::Ar)
    }

    pub(super) fn is_animated(&self) -> bool {
        !self.is_without_animations && self.preset != Some(Preset::Ar)
    }
}
