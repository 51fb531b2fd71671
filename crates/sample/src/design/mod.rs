//! What is dyed, woven or painted into a cloth.

mod layer;
mod motif;
mod palette;
mod sett;
mod tunic;

use std::sync::Arc;

use nalgebra::{Point2, Vector2};
use selvedge_imaging::{Picture, colour_at, shrunk};

use self::layer::Layer;
use self::palette::Palette;
use self::sett::Sett;
use crate::Colour;
use crate::noise::Dice;

/// A kind of decoration. The seed decides its colours, sizes and shapes.
#[derive(Clone, Debug, Default, PartialEq)]
pub enum Decoration {
    #[default]
    Plain,
    Stripes,
    Checks,
    /// Bands across the cloth, with a repeating motif in them.
    Bands,
    /// One or two motifs that repeat all over.
    Motifs,
    /// Figures and tendrils that never repeat.
    Figures,
    /// The same, over washes of colour.
    Painting,
    /// A band and roundels, always the same.
    Tunic,
    /// It is stretched over the whole cloth.
    Picture(Arc<Picture>),
}

impl Decoration {
    /// Those that differ from seed to seed.
    pub const SEEDED: [Self; 7] =
        [Self::Plain, Self::Stripes, Self::Checks, Self::Bands, Self::Motifs, Self::Figures, Self::Painting];

    pub fn name(&self) -> &'static str {
        match self {
            Self::Plain => "plain",
            Self::Stripes => "stripes",
            Self::Checks => "checks",
            Self::Bands => "bands",
            Self::Motifs => "motifs",
            Self::Figures => "figures",
            Self::Painting => "painting",
            Self::Tunic => "tunic",
            Self::Picture(_) => "picture",
        }
    }
}

pub enum Design {
    /// The colours of the warp and the weft, and what is worked over them.
    Worked([Sett; 2], Vec<Layer>),
    Tunic,
    /// With the cloth's size in metres.
    Picture(Picture, Vector2<f64>),
}

impl Design {
    /// Motifs are sized against `piece_m`, and `pixel_m` is the finest detail that will be asked for.
    pub fn new(decoration: &Decoration, size_m: Vector2<f64>, piece_m: f64, pixel_m: f64, dice: &mut Dice) -> Self {
        let palette = Palette::new(dice);
        let mut setts = [0, 1].map(|_| Sett::plain(palette.ground() * dice.between(0.92, 1.05) as f32));
        let layers = match decoration {
            Decoration::Tunic => return Self::Tunic,
            Decoration::Picture(picture) => {
                return Self::Picture(shrunk(picture, (size_m.max() / pixel_m).ceil() as u32), size_m);
            }
            Decoration::Plain => Vec::new(),
            Decoration::Stripes => {
                setts[dice.pick(&[0, 1])] = Sett::striped(&palette, piece_m, dice);
                Vec::new()
            }
            Decoration::Checks => {
                let warp = Sett::striped(&palette, piece_m, dice);
                setts = [warp.clone(), if dice.chance(0.6) { warp } else { Sett::striped(&palette, piece_m, dice) }];
                Vec::new()
            }
            Decoration::Bands => (0..dice.0.u32(1..4)).map(|_| Layer::band(&palette, piece_m, dice)).collect(),
            Decoration::Motifs => Layer::repeat(&palette, piece_m, dice),
            Decoration::Figures => Layer::figures(&palette, piece_m, dice),
            Decoration::Painting => {
                let mut layers = Layer::washes(&palette, piece_m, dice);
                layers.extend(Layer::figures(&palette, piece_m, dice).into_iter().filter(|_| dice.chance(0.7)));
                layers
            }
        };
        Self::Worked(setts, layers)
    }

    /// The colours of the warp and the weft at a place.
    pub fn dyes(&self, place: &Point2<f64>) -> [Colour; 2] {
        match self {
            Self::Worked([warp, weft], layers) => {
                let mut dyes = [warp.at(place.x), weft.at(place.y)];
                for (colour, cover) in layers.iter().filter_map(|layer| layer.at(place)) {
                    dyes = dyes.map(|dye| dye + (colour - dye) * cover);
                }
                dyes
            }
            Self::Tunic => [tunic::dye(place); 2],
            Self::Picture(picture, size_m) => {
                let pixel = |share: f64, side: u32| share.clamp(0.0, 1.0) * f64::from(side) - 0.5;
                let (across, down) = (place.x / size_m.x, 1.0 - place.y / size_m.y);
                let at = Point2::new(pixel(across, picture.width()), pixel(down, picture.height()));
                [colour_at(picture, at).unwrap_or_default().into(); 2]
            }
        }
    }
}
