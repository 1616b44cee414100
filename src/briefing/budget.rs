//! Sharing the budget among the parts, so that none starves the rest and no item is cut.
//!
//! Essential items come first. Then each turn goes to the part that, with its next item, would
//! have used the least for its weight: weighted fair queueing.

use std::collections::BTreeMap;
use std::fmt::Write;

use super::Briefing;

const TITLE: &str = "# Project memory\n";
/// Essential items leave at least a quarter to the others.
const ESSENTIAL_QUARTERS: usize = 3;

pub struct Section {
    pub heading: &'static str,
    /// Its share of the budget, while every part has more to say.
    pub weight: usize,
    /// The most deserving first.
    pub items: Vec<Item>,
    /// The kinds of further items, which no budget would have room for.
    pub beyond: Vec<&'static str>,
}

pub struct Item {
    pub kind: &'static str,
    /// With its line end.
    pub text: String,
    pub need: Need,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Need {
    /// Shown if it fits at all.
    Always,
    Essential,
    Useful,
}

struct Queue<'a> {
    part: &'a Section,
    costs: Vec<usize>,
    is_shown: Vec<bool>,
    used: usize,
}

impl<'a> Queue<'a> {
    fn new(part: &'a Section) -> Self {
        let costs = part
            .items
            .iter()
            .map(|item| item.text.chars().count())
            .collect();
        Self {
            part,
            costs,
            is_shown: vec![false; part.items.len()],
            used: 0,
        }
    }

    /// The first waiting item of this need that fits, and its cost with the heading if that is due.
    fn next(&self, need: Need, room: usize, largest: usize) -> Option<(usize, usize)> {
        let heading = if self.used == 0 {
            heading_of(self.part).chars().count()
        } else {
            0
        };
        let waiting = (0..self.costs.len())
            .filter(|at| !self.is_shown[*at] && self.part.items[*at].need <= need);
        waiting
            .map(|at| (at, self.costs[at] + heading))
            .find(|(_, cost)| *cost <= room.min(largest))
    }
}

fn heading_of(part: &Section) -> String {
    format!("\n## {}\n", part.heading)
}

pub fn fit(parts: Vec<Section>, max_chars: usize) -> Briefing {
    let whole = choose(&parts, max_chars);
    if whole.omitted.is_empty() {
        return whole;
    }
    // The last line may have to name every kind, so it gets the room for that.
    let longest = footer(&choose(&parts, 0).omitted).chars().count();
    let always = parts
        .iter()
        .flat_map(|part| &part.items)
        .filter(|item| item.need == Need::Always);
    let short = choose(&parts, max_chars.saturating_sub(longest));
    let keeps_the_first = always
        .into_iter()
        .all(|it| short.text.contains(&it.text) || !whole.text.contains(&it.text));
    if !keeps_the_first || longest > max_chars / 3 {
        return whole;
    }
    let title = if short.text.is_empty() && TITLE.len() + longest <= max_chars {
        TITLE
    } else {
        ""
    };
    Briefing {
        text: format!("{title}{}{}", short.text, footer(&short.omitted)),
        ..short
    }
}

fn footer(omitted: &BTreeMap<&str, usize>) -> String {
    let counts: Vec<_> = omitted
        .iter()
        .map(|(kind, count)| format!("{kind} {count}"))
        .collect();
    format!(
        "\nLeft out (search_memory finds more): {}\n",
        counts.join(", ")
    )
}

fn choose(parts: &[Section], max_chars: usize) -> Briefing {
    let mut queues: Vec<Queue> = parts.iter().map(Queue::new).collect();
    let budget = max_chars.saturating_sub(TITLE.len());
    let mut spent = 0;
    // An item that would take half of the budget waits until the small ones have had their turn.
    for (need, quarters, largest) in [
        (Need::Always, 4, budget),
        (Need::Essential, ESSENTIAL_QUARTERS, budget / 2),
        (Need::Useful, 4, budget / 2),
        (Need::Useful, 4, budget),
    ] {
        let limit = spent + (budget - spent) * quarters / 4;
        loop {
            let offers = queues.iter_mut().filter_map(|queue| {
                let (place, cost) = queue.next(need, limit - spent, largest)?;
                Some((
                    (queue.used + cost) * 1_000 / queue.part.weight,
                    queue,
                    place,
                    cost,
                ))
            });
            let Some((_, queue, place, cost)) = offers.min_by_key(|offer| offer.0) else {
                break;
            };
            queue.is_shown[place] = true;
            queue.used += cost;
            spent += cost;
        }
    }

    let mut briefing = Briefing {
        text: String::new(),
        omitted: BTreeMap::new(),
    };
    for Queue {
        part,
        is_shown,
        used,
        ..
    } in queues
    {
        if used > 0 {
            let title = if briefing.text.is_empty() { TITLE } else { "" };
            let _ = write!(briefing.text, "{title}{}", heading_of(part));
        }
        for (item, is_shown) in part.items.iter().zip(is_shown) {
            match is_shown {
                true => briefing.text.push_str(&item.text),
                false => *briefing.omitted.entry(item.kind).or_default() += 1,
            }
        }
        part.beyond
            .iter()
            .for_each(|kind| *briefing.omitted.entry(kind).or_default() += 1);
    }
    briefing
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn any_parts_fit_any_budget_with_each_item_whole_or_counted() {
        let mut random = fastrand::Rng::with_seed(3);
        for _ in 0..500 {
            let mut part = |heading| {
                let items = (0..random.usize(..12)).map(|_| Item {
                    kind: ["goal", "note"][random.usize(..2)],
                    text: format!("<{}>\n", "é".repeat(random.usize(..300))),
                    need: [Need::Always, Need::Essential, Need::Useful, Need::Useful]
                        [random.usize(..4)],
                });
                Section {
                    heading,
                    items: items.collect(),
                    weight: random.usize(1..5),
                    beyond: Vec::new(),
                }
            };
            let parts = Vec::from(["One", "Two", "Three"].map(&mut part));
            let (count, max_chars) = (
                parts.iter().map(|it| it.items.len()).sum::<usize>(),
                random.usize(..4_000),
            );
            let Briefing { text, omitted } = fit(parts, max_chars);
            assert!(text.chars().count() <= max_chars);
            assert_eq!(text.matches('<').count(), text.matches('>').count());
            assert_eq!(
                text.matches('<').count() + omitted.values().sum::<usize>(),
                count
            );
        }
    }
}
