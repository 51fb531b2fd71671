use selvedge_formats::dossier::Block;

pub fn blocks(_work: &crate::Work) -> crate::Result<Vec<Block>> {
    Ok(Vec::new())
}
