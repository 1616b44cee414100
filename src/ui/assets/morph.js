// Makes the page match a newer copy of it, and touches only what differs. So the focus, the scroll
// position, what is unfolded or ticked, and every draft stay as they are.

import { holdsDraft, isControl, isDraft, servedValue } from "./drafts.js";

/**
 * A form's `id` property can be a control of that name, so this asks for the attribute.
 * @param {Node} node
 */
function keyOf(node) {
  return node instanceof Element ? node.getAttribute("id") : null;
}

/**
 * @param {Node} node
 * @param {Node} fresh
 */
export function morph(node, fresh) {
  if (!(node instanceof Element && fresh instanceof Element)) {
    if (node.nodeValue !== fresh.nodeValue) {
      node.nodeValue = fresh.nodeValue;
    }
    return;
  }
  // A draft also keeps the version that it began from, so that saving it finds a conflict.
  if (isDraft(node)) {
    return;
  }
  const typed = isControl(node) && node.value !== servedValue(node) ? node.value : null;
  morphAttributes(node, fresh);
  morphChildren(node, fresh);
  if (isControl(node)) {
    const value = typed ?? servedValue(node);
    if (node.value !== value) {
      node.value = value;
    }
  }
}

/**
 * @param {Element} element
 * @param {Element} fresh
 */
function morphAttributes(element, fresh) {
  for (const name of new Set([...element.getAttributeNames(), ...fresh.getAttributeNames()])) {
    const value = fresh.getAttribute(name);
    if (name === "open" || value === element.getAttribute(name)) {
      continue;
    }
    if (value === null) {
      element.removeAttribute(name);
    } else {
      element.setAttribute(name, value);
    }
  }
}

/**
 * Pairs the children by id, and those without one by their name and order.
 * @param {Element} parent
 * @param {Element} fresh
 */
function morphChildren(parent, fresh) {
  // The reason for a refusal is not the server's to take away.
  const isProblem = (/** @type {Node} */ node) =>
    node instanceof Element && node.matches(".problem");
  const unpaired = [...parent.childNodes].filter((child) => !isProblem(child));
  const wanted = [...fresh.childNodes].map((child) => {
    const position = unpaired.findIndex(
      (old) => old.nodeName === child.nodeName && keyOf(old) === keyOf(child),
    );
    const [old] = position < 0 ? [] : unpaired.splice(position, 1);
    if (old) {
      morph(old, child);
    }
    return old ?? child;
  });
  for (const old of unpaired) {
    if (!holdsDraft(old)) {
      old.remove();
    }
  }
  const placed = new Set(wanted);
  let next = parent.firstChild;
  for (const child of wanted) {
    while (next && !placed.has(next)) {
      next = next.nextSibling;
    }
    if (child === next) {
      next = child.nextSibling;
    } else {
      parent.insertBefore(child, next);
    }
  }
}
