//! A [`Filter`] made ready to be asked of every slot, without reading any entry.

use std::collections::HashSet;
use std::ops::RangeInclusive;
use std::path::Path;

use super::filter::Filter;
use super::snapshot::CatalogSnapshot;
use crate::index::{Area, Attribute, IndexShard};
use crate::model::{Entry, Id, Kind, Result, Time, Zone};
use crate::search::{Address, Admission, DocStats, Shard};

pub struct Selection<'a> {
    filter: &'a Filter,
    snapshot: &'a CatalogSnapshot<'a>,
    /// One bit for each kind that is wanted.
    kinds: u16,
    /// The days that `since` and `until` touch. An entry with a bare date must be of one of them.
    days: RangeInclusive<Time>,
    shards: Vec<ShardSelection<'a>>,
}

struct ShardSelection<'a> {
    stats: &'a [DocStats],
    /// `None` where no time can rule a slot out, which spares loading them.
    sort_times: Option<&'a [Time]>,
    /// `None` where the filter names no attribute, id or scope.
    allowed: Option<HashSet<u32>>,
    excluded: HashSet<u32>,
}

impl<'a> Selection<'a> {
    pub fn new(
        filter: &'a Filter,
        snapshot: &'a CatalogSnapshot<'a>,
        shards: &'a [IndexShard],
    ) -> Result<Self> {
        let wanted = if filter.kinds.is_empty() {
            Kind::ALL
        } else {
            &filter.kinds
        };
        let kinds = wanted
            .iter()
            .filter(|kind| **kind != Kind::Section || filter.include_sections)
            .fold(0, |bits, kind| bits | 1 << *kind as u16);

        let mut selection = Self {
            filter,
            snapshot,
            kinds,
            days: days_of(filter),
            shards: Vec::new(),
        };
        for shard in shards {
            let can_expire = matches!(shard.area(), Area::Notepad | Area::LocalNotepad);
            let needs_times = can_expire || filter.since.is_some() || filter.until.is_some();
            selection.shards.push(ShardSelection {
                stats: shard.stats(),
                sort_times: if needs_times {
                    Some(shard.sort_times()?)
                } else {
                    None
                },
                allowed: allowed_slots(shard, filter)?,
                excluded: slots_with_ids(shard, &filter.except_ids)?,
            });
        }
        Ok(selection)
    }

    /// Rules out all the kinds but those that `keeps`.
    pub fn narrowed(mut self, keeps: impl Fn(Kind) -> bool) -> Self {
        for &kind in Kind::ALL.iter().filter(|kind| !keeps(**kind)) {
            self.kinds &= !(1 << kind as u16);
        }
        self
    }

    /// Rules out the slots of superseded memories, for a caller that counts slots. A search
    /// need not: it asks [`Admission::admits_entry`] of its few hits.
    pub fn exclude_superseded(&mut self, shards: &[IndexShard]) -> Result<()> {
        if self.filter.include_inactive {
            return Ok(());
        }
        let replaced = self.snapshot.all_replaced()?;
        for (shard, selection) in shards.iter().zip(&mut self.shards) {
            if shard.area() == Area::Memories {
                for old in replaced.iter().filter(|old| old.scope == shard.scope()) {
                    selection.excluded.extend(shard.slots_with_id(old.id)?);
                }
            }
        }
        Ok(())
    }

    /// Returns the kind of the entry in a slot, if it passes the filter.
    #[inline(always)]
    pub fn kind_at(&self, address: Address) -> Option<Kind> {
        let shard = &self.shards[address.shard];
        let stats = shard.stats[address.slot as usize];
        let kind = stats
            .kind()
            .filter(|kind| self.kinds & 1 << *kind as u16 != 0)?;
        if let Some(sort_times) = shard.sort_times
            && !self.admits_time(kind, stats.own_time(sort_times[address.slot as usize]))
        {
            return None;
        }
        let is_admitted = (self.filter.include_scaffolding || !stats.has(DocStats::SCAFFOLDING))
            && (self.filter.include_inactive || !stats.has(DocStats::RETIRED))
            && self
                .filter
                .has_triggers
                .is_none_or(|wanted| wanted == stats.has(DocStats::HAS_TRIGGERS))
            && shard
                .allowed
                .as_ref()
                .is_none_or(|allowed| allowed.contains(&address.slot))
            && (shard.excluded.is_empty() || !shard.excluded.contains(&address.slot));
        is_admitted.then_some(kind)
    }

    #[inline]
    fn admits_time(&self, kind: Kind, time: Option<Time>) -> bool {
        let Filter {
            since,
            until,
            include_inactive,
            ..
        } = *self.filter;
        let Some(time) = time else {
            return since.is_none() && until.is_none();
        };
        let is_in_range = if time.is_bare_date() {
            self.days.contains(&time)
        } else {
            since.is_none_or(|since| time >= since) && until.is_none_or(|until| time <= until)
        };
        is_in_range && (include_inactive || kind != Kind::Working || time > self.snapshot.expiry)
    }
}

impl Admission for Selection<'_> {
    #[inline]
    fn admits_slot(&self, address: Address) -> bool {
        self.kind_at(address).is_some()
    }

    fn admits_entry(&self, entry: &Entry) -> Result<bool> {
        let can_be_superseded = entry.kind == Kind::Memory && !self.filter.include_inactive;
        Ok(!(can_be_superseded && self.snapshot.is_replaced(entry)?))
    }

    fn zone(&self) -> Zone {
        self.filter.zone
    }
}

fn days_of(filter: &Filter) -> RangeInclusive<Time> {
    let day_at = |bound: Time| match filter.zone {
        // To a tool, a bare date is the instant that its reply shows.
        Zone::Utc => bound,
        Zone::Local => Zone::Local.day_at(bound),
    };
    filter.since.map_or(Time::EARLIEST, day_at)..=filter.until.map_or(Time::LATEST, day_at)
}

/// Returns groups of attributes. An entry needs one of each group.
fn required_attributes(shard: &IndexShard, filter: &Filter) -> Result<Vec<Vec<Attribute>>> {
    let tags = filter
        .tags
        .iter()
        .flat_map(|tags| tags.split(','))
        .filter_map(Attribute::tag);
    let mut groups: Vec<Vec<Attribute>> = tags.map(|tag| vec![tag]).collect();
    if !filter.paths.is_empty() {
        let named: HashSet<&Path> = filter.paths.iter().map(Path::new).collect();
        let at_or_above: HashSet<&Path> = named.iter().flat_map(|path| path.ancestors()).collect();
        let mut anchors: Vec<_> = named.into_iter().map(Attribute::anchored_below).collect();
        anchors.extend(at_or_above.into_iter().map(Attribute::anchored_at));
        anchors.extend(shard.glob_matches(&filter.paths)?);
        groups.push(anchors);
    }
    if let Some(topic) = &filter.topic {
        groups.push(vec![Attribute::topic(topic)]);
    }
    if filter.applies_always {
        groups.push(vec![Attribute::applies_always()]);
    }
    if let Some(goals) = &filter.goals {
        groups.push(goals.iter().copied().map(Attribute::goal).collect());
    }
    if let Some(hypotheses) = &filter.hypotheses {
        groups.push(
            hypotheses
                .iter()
                .copied()
                .map(Attribute::hypothesis)
                .collect(),
        );
    }
    Ok(groups)
}

fn allowed_slots(shard: &IndexShard, filter: &Filter) -> Result<Option<HashSet<u32>>> {
    if filter.scope.is_some_and(|scope| scope != shard.scope()) {
        return Ok(Some(HashSet::new()));
    }
    let mut allowed = match &filter.ids {
        Some(ids) => Some(slots_with_ids(shard, ids)?),
        None => None,
    };
    for group in &required_attributes(shard, filter)? {
        let mut slots = HashSet::new();
        for attribute in group {
            slots.extend(shard.slots_with(attribute)?);
        }
        if let Some(allowed) = &allowed {
            slots.retain(|slot| allowed.contains(slot));
        }
        allowed = Some(slots);
    }
    Ok(allowed)
}

fn slots_with_ids(shard: &IndexShard, ids: &[Id]) -> Result<HashSet<u32>> {
    let mut slots = HashSet::new();
    for &id in ids {
        slots.extend(shard.slots_with_id(id)?);
    }
    Ok(slots)
}
