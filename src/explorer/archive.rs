//! The places that the search has been to, each with the shortest way there.
//!
//! A *cell* is all the moments that look alike in some respect. Cells belong to *regions*, such as a room, or the whole
//! world once a key has been found. A region is seen in one or more *views*, from coarse to fine.

use std::collections::BTreeMap;

use fastrand::Rng;
use rustc_hash::FxHashMap;

use super::route::Point;
use super::variables::Name;

/// Beyond this, only the coarsest views take new cells, and beyond a quarter more none do.
const MOST_CELLS: usize = 1_000_000;
const MOST_REGIONS_IN_A_FAMILY: usize = 1024;

/// What divides the game into regions.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Family {
    /// The hints that seldom change.
    Stages,
    /// The part of the map.
    Screens,
    /// How near the goal is.
    Nearness,
    /// The value of one of the game's variables.
    Facts(Name),
    /// Where the props of one kind are.
    Props(u64),
}

/// A cell, by its keys.
#[derive(Clone, Copy)]
pub struct Place {
    pub family: Family,
    /// In the family of nearness, the smaller the nearer.
    pub region: u64,
    pub view: usize,
    /// Of the whole place.
    pub key: u64,
}

pub struct Cell {
    pub shortest: Point,
    /// The latest way there. The shortest may arrive with one life left, or just as the lift has gone.
    pub latest: Point,
    /// How long the shortest had waited there.
    pub dwell: u32,
    visits: u32,
}

struct Region {
    views: Vec<Vec<u32>>,
    /// The shortest way into it.
    entry: Point,
    picks: u32,
}

impl Region {
    fn size(&self) -> f64 {
        self.views.iter().map(Vec::len).sum::<usize>() as f64
    }
}

#[derive(Default)]
pub struct Archive {
    cells: Vec<Cell>,
    numbers: FxHashMap<u64, u32>,
    families: BTreeMap<Family, BTreeMap<u64, Region>>,
}

/// A family's regions, each with the sum of its weight and those before it.
pub struct Odds {
    family: Family,
    regions: Vec<(f64, u64)>,
}

impl Archive {
    pub fn cell_count(&self) -> usize {
        self.cells.len()
    }

    /// Whether getting there in so many frames would be news.
    pub fn is_news(&self, place: Place, frame: u32) -> bool {
        match self.numbers.get(&place.key) {
            Some(&number) => frame < self.cells[number as usize].shortest.frame,
            None => self.has_room(place),
        }
    }

    fn has_room(&self, place: Place) -> bool {
        let fits =
            |regions: &BTreeMap<_, _>| regions.len() < MOST_REGIONS_IN_A_FAMILY || regions.contains_key(&place.region);
        self.cells.len() < if place.view == 0 { MOST_CELLS + MOST_CELLS / 4 } else { MOST_CELLS }
            && self.families.get(&place.family).is_none_or(fits)
    }

    /// Tells whether the cell is new.
    pub fn visit(&mut self, place: Place, point: Point, dwell: u32) -> bool {
        if let Some(&number) = self.numbers.get(&place.key) {
            let cell = &mut self.cells[number as usize];
            cell.visits = cell.visits.saturating_add(1);
            if point.frame >= cell.shortest.frame {
                cell.latest = point;
                return false;
            }
            // What lies beyond it may now be reached sooner too.
            (cell.shortest, cell.dwell, cell.visits) = (point.clone(), dwell, cell.visits / 2);
            self.region(place, point);
            return false;
        }
        if !self.has_room(place) {
            return false;
        }
        let number = self.cells.len() as u32;
        self.numbers.insert(place.key, number);
        self.cells.push(Cell { shortest: point.clone(), latest: point.clone(), dwell, visits: 1 });
        let views = &mut self.region(place, point).views;
        views.resize_with(views.len().max(place.view + 1), Vec::new);
        views[place.view].push(number);
        true
    }

    /// The region of a place that has just been reached at `point`.
    fn region(&mut self, place: Place, point: Point) -> &mut Region {
        let regions = self.families.entry(place.family).or_default();
        let region =
            regions.entry(place.region).or_insert(Region { views: Vec::new(), entry: point.clone(), picks: 0 });
        if point.frame < region.entry.frame {
            region.entry = point;
        }
        region
    }

    /// Stops choosing from a family that has turned out to mean nothing, and gives the way into each of its regions.
    pub fn abandon(&mut self, family: Family) -> Vec<Point> {
        self.families.remove(&family).into_iter().flat_map(BTreeMap::into_values).map(|it| it.entry).collect()
    }

    pub fn families(&self) -> impl Iterator<Item = Family> {
        self.families.keys().copied()
    }

    /// Of the region that it takes longest to enter, the cell that it takes longest to reach.
    pub fn furthest(&self, family: Family) -> Option<&Point> {
        let regions = self.families.get(&family)?.values().filter(|region| region.size() > 0.0);
        let mean = regions.clone().map(Region::size).sum::<f64>() / regions.clone().count() as f64;
        // A tiny one is likelier to be a pit than a room.
        let region = regions
            .filter(|region| region.size() >= mean / 16.0)
            .max_by_key(|it| (it.entry.frame, it.size() as u64))?;
        let cells = region.views.iter().find(|view| !view.is_empty())?.iter();
        cells.map(|&number| &self.cells[number as usize].shortest).max_by_key(|point| point.frame)
    }

    /// Favours the regions that lie furthest on, and those that have had few tries for their size.
    pub fn odds(&self, family: Family) -> Odds {
        /// The weight that even the earliest region keeps, as a key may have been left behind there.
        const LEAST: f64 = 0.004;
        let mut regions: Vec<_> = self.families.get(&family).into_iter().flatten().collect();
        if family != Family::Nearness {
            regions.sort_by_key(|(_, region)| std::cmp::Reverse(region.entry.frame));
        }
        let roots: f64 = regions.iter().map(|(_, region)| region.size().sqrt()).sum();
        let (mean_root, mut ahead, mut sum) = (roots / regions.len() as f64, 0.0, 0.0);
        let weighed = regions.into_iter().map(|(&key, region)| {
            // A region counts as large until it has been tried enough to tell. A small one does not push others back.
            let (size, picks) = (region.size(), f64::from(region.picks));
            let presence = (size.sqrt() / mean_root + 64.0 / (64.0 + picks)).min(1.0);
            let freshness = (size + 16.0) / (size + 16.0 + picks);
            let lead = 1.0 / (1.0 + ahead);
            ahead += presence * (4.0 * freshness).clamp(0.25, 1.0);
            sum += presence * (lead * lead * lead + LEAST) * (0.05 + freshness);
            (sum, key)
        });
        Odds { family, regions: weighed.collect() }
    }

    /// A cell to go on from: mostly one that has seldom been visited, as those lie at the edge of what is known.
    pub fn pick(&mut self, odds: &Odds, rng: &mut Rng) -> Option<&Cell> {
        /// A try that starts at a cell counts as this many visits.
        const PICK: u32 = 3;
        let drawn = rng.f64() * odds.regions.last()?.0;
        let (_, key) = odds.regions.get(odds.regions.partition_point(|&(sum, _)| sum < drawn))?;
        let region = self.families.get_mut(&odds.family)?.get_mut(key)?;
        region.picks = region.picks.saturating_add(1);
        let view = rng.choice(&region.views).filter(|view| !view.is_empty())?;
        let newest = if rng.u8(..4) == 0 { view.len().saturating_sub(32) } else { 0 };
        let rivals = (0..[2, 8, 32, 32][rng.usize(..4)]).map(|_| view[rng.usize(newest..view.len())] as usize);
        let number = rivals.min_by_key(|&number| self.cells[number].visits)?;
        let cell = &mut self.cells[number];
        cell.visits = cell.visits.saturating_add(PICK);
        Some(cell)
    }
}
