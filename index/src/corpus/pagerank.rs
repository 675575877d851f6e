//! PageRank by power iteration.

const DAMPING: f64 = 0.85;
/// The iteration stops when all ranks together move by less than this.
const TOLERANCE: f64 = 1e-9;

/// The ranks sum to 1. A page without links gives its rank to all pages evenly.
pub fn pagerank(targets: &[Box<[u32]>]) -> Vec<f64> {
    let pages = targets.len() as f64;
    let mut ranks = vec![1.0 / pages; targets.len()];
    loop {
        let dangling: f64 =
            targets.iter().zip(&ranks).filter(|(links, _)| links.is_empty()).map(|(_, rank)| rank).sum();
        let mut next = vec![(1.0 - DAMPING + DAMPING * dangling) / pages; targets.len()];
        for (links, rank) in targets.iter().zip(&ranks) {
            let share = DAMPING * rank / links.len() as f64;
            links.iter().for_each(|&target| next[target as usize] += share);
        }
        let moved: f64 = ranks.iter().zip(&next).map(|(old, new)| (old - new).abs()).sum();
        ranks = next;
        if moved < TOLERANCE {
            return ranks;
        }
    }
}

#[cfg(test)]
mod tests {
    use super::pagerank;

    fn assert_ranks(targets: &[&[u32]], expected: &[f64]) {
        let ranks = pagerank(&targets.iter().map(|&links| links.into()).collect::<Vec<_>>());
        for (rank, expected) in ranks.iter().zip(expected) {
            assert!((rank - expected).abs() < 1e-8, "{ranks:?}");
        }
    }

    /// With A → B, C; B → C; C → A: a = 0.05 + 0.85c, b = 0.05 + 0.425a, c = 0.05 + 0.425a + 0.85b.
    #[test]
    fn a_graph_solved_by_hand() {
        assert_ranks(&[&[1, 2], &[2], &[0]], &[686.0 / 1769.0, 380.0 / 1769.0, 703.0 / 1769.0]);
    }

    /// With A → B alone: a = 0.075 + 0.425b and a + b = 1.
    #[test]
    fn a_page_without_links_spreads_its_rank() {
        assert_ranks(&[&[1], &[]], &[20.0 / 57.0, 37.0 / 57.0]);
        assert_ranks(&[&[], &[], &[], &[]], &[0.25; 4]);
    }
}
