// What a person does on each screen.

import assert from "node:assert/strict";
import { audit, pageTest, press, unfold, visit } from "./browser.js";
import { addProblems, typeMemory } from "./shop.js";

pageTest("the review is worked through to the end", async (page, project) => {
  addProblems(project);
  await page.goto(await project.serve());
  await press(page, "Still true");
  await page.locator("#stale").waitFor({ state: "detached" });
  await press(page.locator("#dispute"), "Keep this one");
  await page.locator("#dispute").waitFor({ state: "detached" });
  await press(page, "Undo");
  await unfold(page, "Write the answer");
  await page.keyboard.type("Sessions are signed cookies.");
  await page.keyboard.press("Control+Enter");
  await page.locator("#dispute").waitFor({ state: "detached" });
  await unfold(page, "Merge");
  await page.locator("#near-duplicates textarea").fill("Migrate, then seed.");
  await press(page, "Remember");
  await page.locator("#near-duplicates").waitFor({ state: "detached" });
  await unfold(page, "Review and approve");
  await audit(page, "approval");
  await press(page, "Approve exactly this");
  await page.getByText("All is well").waitFor();
  project.commit();
  await page.locator("#uncommitted").waitFor({ state: "detached" });
  await audit(page, "all-well");
  assert.match(project.run(["why", "--command", "npm install"]), /acts as: always/);
});

pageTest("Browse searches as you type, and changes several at once", async (page, project) => {
  typeMemory(project, 1, "tags: [db]", "The pool is small.");
  typeMemory(project, 2, "tags: [db]", "The pool is shared.");
  typeMemory(project, 3, "tags: [web]", "Pages are cached.");
  await page.goto(await project.serve());
  await page.getByRole("link", { name: "Browse" }).first().click();
  await page.getByText("Pages are cached").waitFor();
  await page.waitForLoadState();
  await page.keyboard.press("/");
  await page.keyboard.type("pool");
  await page.getByLabel("Kind").selectOption("memory");
  await page.waitForURL(/browse\?q=pool&kind=memory$/);
  await page.getByText("Pages are cached").waitFor({ state: "detached" });
  await page.reload();
  assert.equal(await page.getByRole("searchbox").inputValue(), "pool");

  await page.getByLabel("Select all").check();
  await page.getByLabel("Tags for the selected").fill("ops");
  await audit(page, "selection");
  await press(page, "Add tags");
  await page.getByRole("link", { name: "#ops" }).nth(1).waitFor();
  await page.getByLabel("Select all").check();
  await press(page, "Forget selected");
  await page.getByText("Nothing matches").waitFor();
  await press(page.locator(".toast", { hasText: "Forgot 2 entries" }), "Undo");
  await page.getByText("The pool is shared").waitFor();
});

pageTest("a refused memory keeps its text, and says why at the field", async (page, project) => {
  await page.goto(await project.serve());
  await page.getByRole("link", { name: "New memory", exact: true }).click();
  await page.getByLabel("Text").fill("Never edit <b>generated</b> code.");
  await page.getByLabel("Files").fill("../elsewhere");
  await press(page, "Remember");
  const reason = await page.locator("[name=files][aria-invalid]").getAttribute("aria-describedby");
  assert.match(await page.locator(`#${reason}`).innerText(), /within the project/);
  await audit(page, "refusal");
  await page.getByLabel("Files").fill("gen/**");
  await press(page, "Remember");
  await page.waitForURL(/entry\?id=\d+$/);
  await page.locator(".prose", { hasText: "Never edit <b>generated</b> code." }).waitFor();
});

pageTest("the notepad and the project are edited", async (page, project) => {
  project.call("project_memory_write", { memory: { build: { test: "make" } } });
  await page.goto(await project.serve());
  await visit(page, "notepad");
  await page.getByRole("textbox", { name: "Priority Context" }).fill("Ship 🚢");
  await page.getByText("6 of 500 characters").waitFor();
  await press(page, "Save");
  await page.getByText("Saved the Priority Context").waitFor();
  await unfold(page, "Add to MANUAL");
  await page.keyboard.type("Ask before noon");
  await press(page, "Add");
  await press(page.locator("#manual"), "Forget");
  await press(page.locator(".toast", { hasText: "Forgot" }), "Undo");
  await page.getByText("Brought back 1 entry").waitFor();
  assert.match(project.read(".agi-mcp/notepad.md"), /Ship 🚢.*Ask before noon/s);

  await unfold(page.locator("#sections"), "Edit");
  await page.locator("#sections textarea").first().fill('{"test": "just"}');
  await page.keyboard.press("Control+Enter");
  await page.locator("#sections dd", { hasText: "just" }).waitFor();
});

pageTest("a trial answers as you type, and a goal is completed", async (page, project) => {
  typeMemory(project, 1, "commands: [git push]", "Pull first.");
  project.call("set_goal", { goal: "Ship it" });
  await page.goto(await project.serve());
  await visit(page, "activity");
  await page.getByLabel("If an agent").selectOption("command");
  await page.getByLabel("File, command, error or task").fill("git push origin");
  await page.locator("#trial-result", { hasText: "Pull first." }).waitFor();
  await visit(page, "work");
  await press(page, "Complete");
  await page.getByRole("button", { name: "Reopen" }).waitFor();
});
