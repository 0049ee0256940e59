import type { CDPSession } from '@playwright/test';
import type { Piece } from './pieces.js';

const ELEMENT_NODE = 1;

/**
 * The pieces of each document in one renderer process. The browser's own snapshot runs no script in the page, and
 * includes closed shadow roots and generated content, which no script could read.
 */
export async function readDocuments(session: CDPSession): Promise<Piece[][]> {
  const { documents, strings } = await session.send('DOMSnapshot.captureSnapshot', { computedStyles: [] });
  const string = (index = -1) => strings[index] ?? '';

  return documents.map(({ nodes, layout }) => {
    const values = new Map<number, string>();
    for (const { index, value } of [nodes.inputValue, nodes.textValue].filter((rare) => rare !== undefined)) {
      index.forEach((node, at) => values.set(node, string(value[at])));
    }
    const drawn = new Map<number, string>();
    layout.nodeIndex.forEach((node, at) => drawn.set(node, (drawn.get(node) ?? '') + string(layout.text[at])));
    const tagOf = (node: number) => string(nodes.nodeName?.[node]).toLowerCase();
    const parentOf = (node: number) => nodes.parentIndex?.[node] ?? -1;
    const idOf = (node: number) => nodes.backendNodeId?.[node] ?? 0;

    return (nodes.nodeType ?? []).flatMap((type, node): Piece[] => {
      const text = drawn.get(node);
      if (text === undefined) {
        // A closed list draws its chosen option itself.
        if (tagOf(parentOf(node)) !== 'option') return [];
        let list = node;
        while (list >= 0 && tagOf(list) !== 'select') list = parentOf(list);
        return drawn.has(list) ? [{ node: idOf(list), text: string(nodes.nodeValue?.[node]) }] : [];
      }
      // The node's own value, because the drawn text lacks a first letter that has a style of its own.
      if (type !== ELEMENT_NODE) return [{ node: idOf(node), text: string(nodes.nodeValue?.[node]) }];
      const pairs = (nodes.attributes?.[node] ?? []).map((index) => string(index));
      const attributes = Object.fromEntries(pairs.flatMap((name, at) => (at % 2 ? [] : [[name, pairs[at + 1]]])));
      const value = values.get(node) ?? '';
      return [{ node: idOf(node), text: text + value, element: { tag: tagOf(node), attributes, value } }];
    });
  });
}
