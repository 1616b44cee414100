// Every screen, full and empty, is accessible and fits its window.

import { audit, pageTest, visit } from "./browser.js";
import { addConversations, addKnowledge, addProblems, addWork } from "./shop.js";

pageTest("every screen of a full store", async (page, project) => {
  const id = addKnowledge(project);
  addWork(project);
  addProblems(project);
  addConversations(project);
  await page.goto(await project.serve());
  for (const [name, screen, text] of [
    ["attention", "./", "things need you"],
    ["browse", "browse", "newest first"],
    ["entry", `entry?id=${id}`, "1 time unasked"],
    ["notepad", "notepad", "pnpm lint"],
    ["activity", "activity?at=command&try=npm+install", "refuses the first try"],
    ["work", "work", "2 of 5 steps"],
  ]) {
    await visit(page, screen);
    await page.getByText(text).first().waitFor();
    await audit(page, name);
  }
});

pageTest("every screen of an empty store", async (page, project) => {
  await page.goto(await project.serve());
  for (const [name, screen, text] of [
    ["attention", "./", "Nothing is remembered yet"],
    ["browse", "browse", "No entries yet"],
    ["new", "new", "Who has it"],
    ["entry", "entry?id=1", "Not found"],
    ["notepad", "notepad", "Nothing yet"],
    ["activity", "activity", "nothing to brief on"],
    ["work", "work", "No goals yet"],
  ]) {
    await visit(page, screen);
    await page.getByText(text).first().waitFor();
    await audit(page, `${name}-empty`);
  }
});
