//! Fabrics, arranging, sewing, draping and swatch tests.
