//! Generated fragments whose true places are known.
