use model::Paging;

/// One page of a list. Pages count from 1.
#[derive(Clone, Copy)]
pub(crate) struct Page {
    number: u32,
    size: usize,
}

impl Page {
    pub fn new(number: u32, size: usize) -> Page {
        Page { number: number.max(1), size }
    }

    pub fn offset(self) -> i64 {
        i64::from(self.number - 1) * self.size as i64
    }

    /// One more than fits, which tells whether another page follows.
    pub fn limit(self) -> i64 {
        self.size as i64 + 1
    }

    /// Cuts rows that were read with this page's offset and limit.
    pub fn cut<T>(self, mut rows: Vec<T>) -> (Vec<T>, Paging) {
        let more = rows.len() > self.size;
        rows.truncate(self.size);
        (rows, Paging { page: self.number, more })
    }

    pub fn of<T>(self, all: impl IntoIterator<Item = T>) -> (Vec<T>, Paging) {
        self.cut(all.into_iter().skip(self.offset() as usize).take(self.size + 1).collect())
    }
}
