//! The three versions that go into a merge.

/// A missing base is an empty one.
#[derive(Clone, Copy, Debug, Default)]
pub struct Sides<T> {
    pub base: T,
    pub ours: T,
    pub theirs: T,
}

impl<T> Sides<T> {
    pub fn map<U>(self, mut convert: impl FnMut(T) -> U) -> Sides<U> {
        Sides {
            base: convert(self.base),
            ours: convert(self.ours),
            theirs: convert(self.theirs),
        }
    }

    pub fn as_ref(&self) -> Sides<&T> {
        Sides {
            base: &self.base,
            ours: &self.ours,
            theirs: &self.theirs,
        }
    }

    pub(super) fn try_map<U, E>(
        self,
        mut convert: impl FnMut(T) -> Result<U, E>,
    ) -> Result<Sides<U>, E> {
        Ok(Sides {
            base: convert(self.base)?,
            ours: convert(self.ours)?,
            theirs: convert(self.theirs)?,
        })
    }

    /// Returns the side that changed, or `None` if both did and in different ways.
    pub(super) fn trivial_merge(self) -> Option<T>
    where
        T: PartialEq,
    {
        if self.ours == self.theirs || self.base == self.theirs {
            Some(self.ours)
        } else if self.base == self.ours {
            Some(self.theirs)
        } else {
            None
        }
    }
}
