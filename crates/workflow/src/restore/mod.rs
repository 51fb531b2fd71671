//! Filling losses, evening out fading and recolouring.
