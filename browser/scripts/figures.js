// Live figures come from the package, and work alone in a notebook. Here, two of them are handed
// what only the site has. See onSite in tabnet_course/figures/scripts/kit/kit.js.
import { libraries } from "./built.js";
import { addressOfExercise, exercises } from "./course.js";
import * as python from "./python.js";
import { explainFailure } from "./report.js";
import { storageNotice } from "./storage-notice.js";
import { watch } from "./storage.js";
import { repliesTo, saveReply, solvedSourceOf } from "./work.js";

export function connectFigures() {
  document.querySelectorAll("tabnet-quiz").forEach(connectQuiz);
  if (libraries) document.querySelectorAll("tabnet-own-tabnet").forEach(connectOwnTabNet);
}

function hand(figure, site) {
  figure.site = site;
  figure.dispatchEvent(new Event("site"));
}

function connectQuiz(figure) {
  const { quiz } = JSON.parse(figure.dataset.input);
  let isTouched = false;
  figure.after(storageNotice(() => isTouched));
  hand(figure, {
    savedAnswer: (question) => repliesTo(quiz).get(question)?.answer,
    save(question, answer) {
      isTouched = true;
      saveReply(quiz, question, answer);
    },
  });
}

function connectOwnTabNet(figure) {
  hand(figure, {
    watch,
    part(name) {
      const { number, title } = exercises.get(name);
      return { number, title, address: addressOfExercise(name), source: solvedSourceOf(name) };
    },
    async predict(input) {
      const { result, ...rest } = await python.run("predict", input);
      if (!result) throw new Error(explainFailure(rest));
      return result;
    },
  });
}
