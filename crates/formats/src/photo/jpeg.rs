//! Telling a JPEG that a failed copy cut short, which the decoder would fill with grey and accept.

const START_OF_SCAN: u8 = 0xda;
const END_OF_IMAGE: u8 = 0xd9;

/// Whether a JPEG ends before its closing marker. Cameras append previews and films, so that need not come last.
pub fn is_cut_short(bytes: &[u8]) -> bool {
    let Some(mut rest) = bytes.strip_prefix(&[0xff, 0xd8]) else { return false };
    // The segments before the pixels are stepped over, since a thumbnail among them has a closing marker of its own.
    loop {
        rest = match *rest {
            [0xff, START_OF_SCAN, ..] => return !rest.windows(2).rev().any(|pair| pair == [0xff, END_OF_IMAGE]),
            [0xff, 0xc0..=0xfe, high, low, ..] => {
                rest.get(2 + usize::from(u16::from_be_bytes([high, low]))..).unwrap_or_default()
            }
            [_, ..] => &rest[1..],
            [] => return true,
        };
    }
}
