//! The ruled grid in which both games print. Golden files store it, so it is frozen.

/// Draws a square board whose columns are lettered from `first_column`. Each row has its number.
pub fn ruled(first_column: char, rows: &[(usize, Vec<char>)]) -> String {
    let size = rows.len();
    let letters: Vec<_> = (first_column..).take(size).map(String::from).collect();
    let edge = format!("   +{}+\n", "-".repeat(4 * size - 1));
    let rule = format!("{}\n", "---+".repeat(size + 1));
    let rows = rows.iter().map(|(number, squares)| {
        let squares: String = squares.iter().flat_map(|&square| [' ', square, ' ', '|']).collect();
        format!("{number:2} |{squares}\n")
    });
    format!("     {}\n{edge}{}{edge}", letters.join(" | "), rows.collect::<Vec<_>>().join(&rule))
}
