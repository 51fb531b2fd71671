//! Which heading means which field of the catalogue.

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Field {
    Inventory,
    File,
    Context,
    Date,
    Fibre,
    Motifs,
    Notes,
    Size,
}

impl Field {
    pub const ALL: [Self; 8] =
        [Self::Inventory, Self::File, Self::Context, Self::Date, Self::Fibre, Self::Motifs, Self::Notes, Self::Size];

    /// In English, German, French, Danish, Norwegian, Swedish and Chinese, as `folded` gives them, the surest first.
    /// Whole headings are matched, so that "date acquired" is not taken for the object's date.
    fn headings(self) -> &'static str {
        match self {
            Self::Inventory => {
                "inventory# inventory inv# inv inventar# inventar #dinventaire #inventaire #inv inventaire inventarie# \
                 accession# accession acc# museum# museums# musei# object# objekt# registration# reg# gjenstands# \
                 genstands# foremals# 藏品编号 藏品編號 文物编号 文物編號 藏品号 馆藏编号 总登记号 登记号 器物号 \
                 catalogue# catalog# cat# katalog# kat# find# fund# funn# fynd# objectid cote 编号 編號 id #"
            }
            Self::File => {
                "filename file imagefile imagefilename photofile dateiname datei bilddatei nomdefichier nomdufichier \
                 fichier filnavn filnamn fil 文件名 文件名称 檔名 檔案名稱 文件 image photo photograph picture scan bild \
                 foto bilde billede 图片 圖片 照片 图像 fragment"
            }
            Self::Context => {
                "context findcontext archaeologicalcontext context# kontext fundkontext befund befund# fundzusammenhang \
                 contexte kontekst funnkontekst fundkontekst fyndkontext 出土单位 出土位置 墓号 grave tomb grab tombe grav \
                 findspot findplace provenience fundort fundstelle lieudedecouverte funnsted fundsted findested \
                 fyndplats fyndort 出土地点 出土地點 出土地 excavation site locus provenance 遗址"
            }
            Self::Date => {
                "dating objectdate productiondate datemade datierung zeitstellung datation datering 年代 date period \
                 时代 時代 epoche epoque periode tidsperiode century year jahr annee datum dato 时期 日期"
            }
            Self::Fibre => {
                "fibre fiber fibres fibers fibretype fibertype faser fasern fibrer fibermateriale 纤维 纖維 material \
                 materials materiale materialer materialien matiere matieres materiau materiaux werkstoff 材质 材質 \
                 质地 質地 材料 medium"
            }
            Self::Motifs => {
                "motiftags motifs motif motiv motive motiver 纹样 紋樣 纹饰 紋飾 图案 圖案 tags decoration decor dekor \
                 pattern muster monster ornament iconography keywords schlagworte schlagworter motscles emneord \
                 nokkelord nogleord nyckelord amnesord 关键词 标签"
            }
            Self::Notes => {
                "notes note remarks remark comments comment bemerkungen bemerkung anmerkungen anmerkung notizen \
                 kommentar kommentarer remarques remarque commentaires commentaire observations merknader merknad \
                 bemaerkninger noter notater anmarkningar anmarkning anteckningar 备注 備註 说明 description \
                 beschreibung beskrivelse beskrivning 描述"
            }
            Self::Size => {
                "size dimensions dimension measurements masse abmessungen grosse mesures taille mal matt storrelse \
                 storlek dimensjoner dimensioner 尺寸 大小 规格"
            }
        }
    }
}

/// For each heading, its field. A field goes only to the heading that is surest to mean it.
pub fn recognise(headings: &[String]) -> Vec<Option<Field>> {
    let (folded, mut fields): (Vec<_>, _) =
        (headings.iter().map(|text| folded(text)).collect(), vec![None; headings.len()]);
    for field in Field::ALL {
        let mut known = field.headings().split_whitespace();
        if let Some(column) = known.find_map(|known| folded.iter().position(|heading| heading == known)) {
            fields[column] = Some(field);
        }
    }
    fields
}

/// Without case, accents, spaces, punctuation or a unit in brackets, and with `#` for any way of writing "number".
fn folded(heading: &str) -> String {
    const NUMBER: [&str; 7] = ["number", "nummer", "numero", "num", "no", "nr", "#"];
    let lower =
        heading.to_lowercase().replace(['°', 'º'], "o").replace('№', "no").replace('ß', "ss").replace('æ', "ae");
    let unaccented = |letter| match letter {
        'à' | 'â' | 'ä' | 'å' => 'a',
        'é' | 'è' | 'ê' => 'e',
        'ô' | 'ö' | 'ø' => 'o',
        'ü' => 'u',
        other => other,
    };
    let before_unit = lower.split(['(', '[', '（']).next().unwrap_or_default();
    let bare: String =
        before_unit.chars().filter(|&sign| sign.is_alphanumeric() || sign == '#').map(unaccented).collect();
    let ending = NUMBER.iter().find_map(|word| Some(format!("{}#", bare.strip_suffix(word)?)));
    let french = || {
        NUMBER
            .iter()
            .find_map(|word| Some(format!("#{}", bare.strip_prefix(word).filter(|rest| rest.contains("inv"))?)))
    };
    ending.or_else(french).unwrap_or(bare)
}
