const MOST_TEXTS = 2000;

/** The same lines and labels are asked about many times, and again at each look at the page. */
export function cached<Result>(read: (text: string) => Result): (text: string) => Result {
  const results = new Map<string, { result: Result }>();
  return (text) => {
    let known = results.get(text);
    if (!known) {
      if (results.size >= MOST_TEXTS) results.clear();
      results.set(text, (known = { result: read(text) }));
    }
    return known.result;
  };
}
