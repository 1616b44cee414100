// Changes by others show with no reload, and never cost what is being typed.

import assert from "node:assert/strict";
import { audit, pageTest, press, unfold, visit } from "./browser.js";
import { typeMemory } from "./shop.js";

pageTest("an edit shows while a draft stays, and saving shows both", async (page, project) => {
  typeMemory(project, 1, "tags: [db]", "The first text.");
  await page.goto(await project.serve());
  await visit(page, "entry?id=1");
  await unfold(page, "Edit");
  await page.getByLabel("Text").fill("My text");
  typeMemory(project, 1, "tags: [db]", "Their text.");
  await page.locator("#text > .prose", { hasText: "Their text." }).waitFor();
  await page.keyboard.type(", continued.");
  await press(page, "Save");
  assert.match(await page.locator(".conflict").innerText(), /Their text\..*My text, continued\./s);
  await audit(page, "conflict");

  await press(page, "Save");
  await page.locator("#text > .prose", { hasText: "My text, continued." }).waitFor();
  await press(page.locator("#versions li", { hasText: "Their text." }), "Restore");
  await page.locator("#text > .prose", { hasText: "Their text." }).waitFor();
});

pageTest("a draft outlives its entry, and the server", async (page, project) => {
  const { id } = project.call("notepad_write_manual", { content: "Short-lived" });
  await page.goto(await project.serve());
  await visit(page, "notepad");
  await unfold(page, "Edit");
  await page.keyboard.type("Typed: ");
  project.call("forget_memory", { id });
  project.call("notepad_write_priority", { content: "From an agent" });
  await page.getByText("13 of 500").waitFor();
  assert.equal(await page.locator("#priority textarea").inputValue(), "From an agent");

  await project.stopServing();
  await page.locator("#offline").waitFor();
  await press(page.locator("#manual"), "Save");
  await page.getByText("may not have been saved").waitFor();
  assert.match(await page.locator("#manual textarea").first().inputValue(), /Typed: /);
});

pageTest("a guard that changes is folded away before it can be approved", async (page, project) => {
  typeMemory(project, 1, "guard: always\ncommands: [npm install]", "Use pnpm.");
  await page.goto(await project.serve());
  await unfold(page, "Review and approve");
  const approve = page.getByRole("button", { name: "Approve exactly this" });
  await approve.waitFor();
  typeMemory(project, 1, "guard: always\ncommands: [git push]", "Use pnpm.");
  await approve.waitFor({ state: "hidden" });
});

pageTest("two pages in one browser keep their own cookies", async (page, project) => {
  await page.goto(await project.serve());
  const first = page.url();
  await page.goto(await project.serve("--read-only"));
  assert.equal((await page.context().cookies(page.url())).length, 1);
  assert.deepEqual(await page.context().cookies(new URL("/", first).href), []);
  await page.goto(first);
  await page.getByRole("link", { name: "New memory", exact: true }).waitFor();
});
