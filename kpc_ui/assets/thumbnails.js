// Thumbnails, many to a request: a request costs more than the picture that it brings.

const MOST_HELD = 3000;
const held = new Map(); // address and row -> the promise of a source, the latest used last

// A source for the picture of each row.
export function thumbnails(address, rows) {
  const lacking = rows.filter((row) => !held.has(address + row));
  const reply = lacking.length && fetch(`${address}?rows=${lacking}`).then((response) => response.json());
  lacking.forEach((row, at) => {
    const alone = () => (held.delete(address + row), address + row);
    held.set(address + row, reply.then((all) => `data:image/jpeg;base64,${all[at]}`, alone));
  });
  const sources = rows.map((row) => {
    const source = held.get(address + row);
    held.delete(address + row);
    held.set(address + row, source);
    return source;
  });
  while (held.size > MOST_HELD) held.delete(held.keys().next().value);
  return Promise.all(sources);
}
