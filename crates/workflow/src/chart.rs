//! Between places on the pattern and places on the drape.
