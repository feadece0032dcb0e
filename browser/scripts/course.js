// Look things up in the course's outline, which the build writes.
import { chapters } from "./outline.js";

export { chapters };
export const exercises = new Map(
  chapters.flatMap((chapter) => chapter.exercises.map((exercise) => [exercise.name, { ...exercise, chapter }])),
);

// This file is _static/browser/course-<hash>/course.js, wherever the site is.
export const SITE = new URL("../../../", import.meta.url);

export const addressOf = (page, anchor) => new URL(`book/${page}.html${anchor ? `#${anchor}` : ""}`, SITE).href;
export const addressOfExercise = (name) => addressOf(exercises.get(name).chapter.page, `exercise-${name}`);
export const chapterAt = (path) => chapters.find(({ page }) => path.replace(/\.html$/, "").endsWith(`/book/${page}`));
