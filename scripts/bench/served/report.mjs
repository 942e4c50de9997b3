export const whole = (number) => Math.round(number).toLocaleString("en");

/** Prints rows in columns: the first to the left, and the figures to the right. */
export function printTable(rows) {
  const width = (column) => Math.max(...rows.map((row) => (row[column] ?? "").length));
  for (const [name, ...figures] of rows) {
    const cells = figures.map((figure, column) => figure.padStart(width(column + 1)));
    console.log([name.padEnd(width(0)), ...cells].join("  ").trimEnd());
  }
}
