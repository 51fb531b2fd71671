//! What the light table shows in one frame, made again only when the project changes.

use std::sync::Arc;

use nalgebra::{Translation3, vector};
use selvedge_project::Digest;
use selvedge_project::records::{Arrangement, Form};
use selvedge_workflow::table::{self, Pose, Solver, Stock, Table};

use super::LightTable;
use crate::session::{Done, Lane, Session};

/// The space between two arrangements that are compared, as a share of the first one's width.
const SPACE_BETWEEN: f64 = 0.15;

#[derive(Clone)]
pub(super) struct Scene {
    pub stock: Arc<Stock>,
    pub table: Arc<Table>,
    /// With what sets it beside the table.
    pub rival: Option<(Arc<Table>, Pose)>,
    /// It stays the same while the pieces and their numbers do.
    pub key: Digest,
    pub solver: Option<Arc<Solver>>,
    pub selected: Vec<usize>,
}

/// The project's revision, and which tables are on show.
type Inputs = (i64, Form, Arrangement, Option<Arrangement>);

#[derive(Default)]
pub(super) struct Scenes {
    last: Option<(Scene, Inputs)>,
    /// Matching is begun once for each set of pieces, so that it stays cancelled.
    asked: Option<Digest>,
    /// How much lay on the table. The view is framed when that changes by more than a pair of pieces.
    laid: usize,
}

impl Scene {
    pub fn select(&self, session: &mut Session, pieces: impl IntoIterator<Item = usize>) {
        session.selection.fragments =
            pieces.into_iter().map(|piece| self.table.items[piece].piece.fragment()).collect();
    }

    fn new(session: &Session, stock: &Arc<Stock>, light: &LightTable) -> Self {
        let table_of = |arrangement| Arc::new(Table::new(&session.snapshot(), stock, arrangement, light.form));
        let table = table_of(light.arrangement);
        let beside = |rival: Arc<Table>| {
            let bounds = table.bounds_of(table.shown()).zip(rival.bounds_of(rival.shown()));
            let by = bounds
                .map(|(own, other)| own.min - other.min + vector![(1.0 + SPACE_BETWEEN) * own.size().x, 0.0, 0.0]);
            (rival, Translation3::from(by.unwrap_or_default()).into())
        };
        let (rival, key) = (light.rival.map(table_of).map(beside), Solver::key(&table));
        Self { stock: stock.clone(), table, rival, key, solver: None, selected: Vec::new() }
    }
}

impl LightTable {
    /// Until there is one, the error is why not, or `None` while it is on its way.
    pub(super) fn scene(&mut self, session: &mut Session) -> Result<Scene, Option<String>> {
        let snapshot = session.snapshot();
        let fetched = session.fetch("stock", Stock::key(&snapshot), Stock::of);
        let stock = fetched.value.filter(|_| fetched.is_current).ok_or(fetched.error)?;
        if stock.count(self.form) == 0 {
            self.form = if stock.count(Form::Solid) > 0 { Form::Solid } else { Form::Flat };
        }
        let all = table::arrangements(&snapshot);
        self.arrangement.take_if(|own| !all.contains(&Some(*own)));
        self.rival.take_if(|rival| !all.contains(rival) || *rival == self.arrangement);

        let inputs = (snapshot.revision(), self.form, self.arrangement, self.rival);
        let mut scene = match &self.scenes.last {
            Some((scene, from)) if *from == inputs && Arc::ptr_eq(&scene.stock, &stock) => scene.clone(),
            _ => {
                let scene = Scene::new(session, &stock, self);
                let laid =
                    scene.table.shown().count() + scene.rival.as_ref().map_or(0, |rival| rival.0.shown().count());
                if std::mem::replace(&mut self.scenes.laid, laid).abs_diff(laid) > 2 {
                    self.frame();
                }
                // Files that have just been added are all selected, which is no place to begin joining from.
                if self.scenes.last.is_none() && laid == 0 && session.selection.fragments.len() > 2 {
                    session.selection.fragments.clear();
                }
                if self.scenes.last.as_ref().is_some_and(|(last, _)| last.key != scene.key) {
                    (self.gesture, self.pairs) = Default::default();
                }
                self.scenes.last.insert((scene, inputs)).0.clone()
            }
        };
        scene.selected = session.selection.fragments.iter().filter_map(|&id| scene.table.index_of(id)).collect();
        scene.solver = session.solvers.get(&self.form).filter(|solver| solver.is_for(&scene.key)).cloned();
        let is_asked = self.scenes.asked.as_ref() == Some(&scene.key);
        // Matching takes every core, and would keep the pictures waiting.
        let is_free = !session.jobs.is_busy(Lane::Main) && (self.form == Form::Solid || self.cloth.is_loaded);
        if scene.solver.is_none() && !is_asked && scene.table.items.len() > 1 && is_free {
            self.find_joins(session, &scene);
        }
        Ok(scene)
    }

    pub(super) fn find_joins(&mut self, session: &mut Session, scene: &Scene) {
        let table = scene.table.clone();
        self.scenes.asked = Some(scene.key.clone());
        session.jobs.cancel(Lane::Match);
        let task = move |work: &_| {
            let (form, solver) = (table.form, Arc::new(Solver::new(work, &table)?));
            Ok(Done::default().then(move |session| drop(session.solvers.insert(form, solver))))
        };
        session.jobs.push(Lane::Match, "Finding joins".into(), Box::new(task));
    }
}
