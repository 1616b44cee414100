//! Sharing the budget among the sections, so that none starves the rest and no item is cut.
//!
//! Essential items come first. Then each turn goes to the section that, with its next item, would
//! have used the least for its weight: weighted fair queueing.

use std::collections::BTreeMap;

use crate::model::Id;

const TITLE: &str = "# Project memory\n";
/// Essential items leave at least a quarter to the others.
const ESSENTIAL_QUARTERS: usize = 3;

/// How many items there are of each kind.
pub type KindCounts = BTreeMap<&'static str, usize>;

pub struct Briefing {
    /// Markdown. It is empty if memory is.
    pub text: String,
    /// The entries in it.
    pub shown: Vec<Id>,
    /// The items that found no room.
    pub omitted: KindCounts,
}

pub struct Section {
    pub heading: &'static str,
    /// Its share of the budget, while every section has more to say.
    pub weight: usize,
    /// The most deserving first.
    pub items: Vec<BriefingItem>,
    /// Further items, which no budget would have room for.
    pub beyond: KindCounts,
}

impl Section {
    /// Marks the first `count` items as essential.
    pub fn with_essentials(mut self, count: usize) -> Self {
        for item in self.items.iter_mut().take(count) {
            item.need = item.need.min(Need::Essential);
        }
        self
    }

    fn heading_line(&self) -> String {
        format!("\n## {}\n", self.heading)
    }
}

pub struct BriefingItem {
    /// `None` for what is no entry.
    pub id: Option<Id>,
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
    /// A trigger will bring it when it matters, so it gets only the room that is left.
    Spare,
}

/// Returns as much of the sections as fits, and a last line that counts the rest.
pub fn fit(sections: &[Section], max_chars: usize) -> Briefing {
    let whole = choose(sections, max_chars);
    if whole.omitted.is_empty() {
        return whole;
    }
    // The last line may have to name every kind, so it gets the room for that.
    let footer_chars = footer(&choose(sections, 0).omitted).chars().count();
    let shorter = choose(sections, max_chars.saturating_sub(footer_chars));
    let is_pushed_out = |item: &BriefingItem| {
        item.need == Need::Always
            && whole.text.contains(&item.text)
            && !shorter.text.contains(&item.text)
    };
    if footer_chars > max_chars / 3
        || sections
            .iter()
            .flat_map(|section| &section.items)
            .any(is_pushed_out)
    {
        return whole;
    }
    let needs_title = shorter.text.is_empty() && TITLE.len() + footer_chars <= max_chars;
    let title = if needs_title { TITLE } else { "" };
    Briefing {
        text: format!("{title}{}{}", shorter.text, footer(&shorter.omitted)),
        ..shorter
    }
}

fn footer(omitted: &KindCounts) -> String {
    let counts: Vec<_> = omitted
        .iter()
        .map(|(kind, count)| format!("{kind} {count}"))
        .collect();
    format!(
        "\nLeft out (search_memory finds more): {}\n",
        counts.join(", ")
    )
}

/// One pass over the queues.
struct Round {
    /// It takes items of this need or a greater one.
    need: Need,
    /// How many quarters of what is left it may spend.
    quarters: usize,
    max_item_chars: usize,
}

fn choose(sections: &[Section], max_chars: usize) -> Briefing {
    let mut queues: Vec<SectionQueue> = sections.iter().map(SectionQueue::new).collect();
    let budget = max_chars.saturating_sub(TITLE.len());
    // An item that would take half of the budget waits until the small ones have had their turn.
    let rounds = [
        Round {
            need: Need::Always,
            quarters: 4,
            max_item_chars: budget,
        },
        Round {
            need: Need::Essential,
            quarters: ESSENTIAL_QUARTERS,
            max_item_chars: budget / 2,
        },
        Round {
            need: Need::Useful,
            quarters: 4,
            max_item_chars: budget / 2,
        },
        Round {
            need: Need::Useful,
            quarters: 4,
            max_item_chars: budget,
        },
        Round {
            need: Need::Spare,
            quarters: 4,
            max_item_chars: budget,
        },
    ];
    let mut spent = 0;
    for round in rounds {
        let limit = spent + (budget - spent) * round.quarters / 4;
        while let Some(cost) = show_next(
            &mut queues,
            round.need,
            round.max_item_chars.min(limit - spent),
        ) {
            spent += cost;
        }
    }
    render(&queues)
}

/// Gives the turn to one section, and returns what its item cost. Returns `None` if none fits.
fn show_next(queues: &mut [SectionQueue], need: Need, room: usize) -> Option<usize> {
    let (queue, pick) = queues
        .iter_mut()
        .filter_map(|queue| queue.first_fitting(need, room).map(|pick| (queue, pick)))
        .min_by_key(|(queue, pick)| (queue.used + pick.cost) * 1_000 / queue.section.weight)?;
    queue.is_shown[pick.index] = true;
    queue.used += pick.cost;
    Some(pick.cost)
}

fn render(queues: &[SectionQueue]) -> Briefing {
    let mut text = String::new();
    let mut shown = Vec::new();
    let mut omitted = KindCounts::new();
    for queue in queues {
        if queue.used > 0 {
            if text.is_empty() {
                text.push_str(TITLE);
            }
            text.push_str(&queue.section.heading_line());
        }
        for (item, is_shown) in queue.section.items.iter().zip(&queue.is_shown) {
            if *is_shown {
                text.push_str(&item.text);
                shown.extend(item.id);
            } else {
                *omitted.entry(item.kind).or_default() += 1;
            }
        }
        for (kind, count) in &queue.section.beyond {
            *omitted.entry(kind).or_default() += count;
        }
    }
    Briefing {
        text,
        shown,
        omitted,
    }
}

struct SectionQueue<'a> {
    section: &'a Section,
    heading_chars: usize,
    item_chars: Vec<usize>,
    is_shown: Vec<bool>,
    used: usize,
}

struct Pick {
    index: usize,
    /// With the heading, if that is still due.
    cost: usize,
}

impl<'a> SectionQueue<'a> {
    fn new(section: &'a Section) -> Self {
        Self {
            section,
            heading_chars: section.heading_line().chars().count(),
            item_chars: section
                .items
                .iter()
                .map(|item| item.text.chars().count())
                .collect(),
            is_shown: vec![false; section.items.len()],
            used: 0,
        }
    }

    /// Returns the first waiting item of this need that fits in `room`.
    fn first_fitting(&self, need: Need, room: usize) -> Option<Pick> {
        let heading = if self.used == 0 {
            self.heading_chars
        } else {
            0
        };
        for (index, item) in self.section.items.iter().enumerate() {
            let cost = self.item_chars[index] + heading;
            if !self.is_shown[index] && item.need <= need && cost <= room {
                return Some(Pick { index, cost });
            }
        }
        None
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn random_section(random: &mut fastrand::Rng, heading: &'static str) -> Section {
        let mut items = Vec::new();
        for _ in 0..random.usize(..12) {
            items.push(BriefingItem {
                id: None,
                kind: ["goal", "note"][random.usize(..2)],
                text: format!("<{}>\n", "é".repeat(random.usize(..300))),
                need: [Need::Always, Need::Essential, Need::Useful, Need::Useful]
                    [random.usize(..4)],
            });
        }
        Section {
            heading,
            items,
            weight: random.usize(1..5),
            beyond: KindCounts::new(),
        }
    }

    #[test]
    fn any_sections_fit_any_budget_with_each_item_whole_or_counted() {
        let mut random = fastrand::Rng::with_seed(3);
        for _ in 0..500 {
            let sections =
                ["One", "Two", "Three"].map(|heading| random_section(&mut random, heading));
            let count: usize = sections.iter().map(|section| section.items.len()).sum();
            let max_chars = random.usize(..4_000);
            let Briefing { text, omitted, .. } = fit(&sections, max_chars);
            assert!(text.chars().count() <= max_chars);
            assert_eq!(text.matches('<').count(), text.matches('>').count());
            assert_eq!(
                text.matches('<').count() + omitted.values().sum::<usize>(),
                count
            );
        }
    }
}
