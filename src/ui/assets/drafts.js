// Which forms hold text that a person has typed and not yet saved.

/** @typedef {HTMLInputElement | HTMLTextAreaElement | HTMLSelectElement} Control */

/**
 * Returns whether a node is a control that holds a value of its own choosing. A checkbox does not.
 * @param {unknown} node
 * @returns {node is Control}
 */
export function isControl(node) {
  if (node instanceof HTMLInputElement) {
    return node.type === "text" || node.type === "search";
  }
  return node instanceof HTMLTextAreaElement || node instanceof HTMLSelectElement;
}

/**
 * Returns the value that the server gave a control.
 * @param {Control} control
 */
export function servedValue(control) {
  if (!(control instanceof HTMLSelectElement)) {
    return control.defaultValue;
  }
  const options = [...control.options];
  return (options.find((option) => option.defaultSelected) ?? options[0])?.value ?? "";
}

/**
 * A form that only asks, as a search does, is no draft.
 * @param {Node} node
 */
export function isDraft(node) {
  return (
    node instanceof HTMLFormElement &&
    node.method === "post" &&
    [...node.elements].some(
      (control) => isControl(control) && control.value !== servedValue(control),
    )
  );
}

/** @param {Node} node */
export function holdsDraft(node) {
  return node instanceof Element && [node, ...node.querySelectorAll("form")].some(isDraft);
}
