//! The vectors that stand for meanings, and their arithmetic.

/// Has length 1, so the dot product of two is their cosine.
pub type Vector = Box<[f32]>;

/// Scales `values` to length 1.
pub fn normalize(values: &[f32]) -> Vector {
    let length = dot_product(values, values).sqrt().max(f32::EPSILON);
    values.iter().map(|value| value / length).collect()
}

/// Returns whether `values` has length 1, but for rounding.
pub fn is_normalized(values: &[f32]) -> bool {
    (dot_product(values, values) - 1.0).abs() < 1e-4
}

pub fn dot_product(left: &[f32], right: &[f32]) -> f32 {
    // Separate sums let the compiler use vector instructions.
    const LANES: usize = 16;
    let (left_chunks, left_rest) = left.as_chunks::<LANES>();
    let (right_chunks, right_rest) = right.as_chunks::<LANES>();
    let mut sums = [0.0; LANES];
    for (left, right) in left_chunks.iter().zip(right_chunks) {
        for lane in 0..LANES {
            sums[lane] += left[lane] * right[lane];
        }
    }
    let rest = left_rest.iter().zip(right_rest);
    rest.map(|(left, right)| left * right).chain(sums).sum()
}
