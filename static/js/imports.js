// The upload box takes a dropped file, and refuses one that is too large before it is sent.
const box = document.querySelector(".drop");
const picker = box.elements.file;

function checkSize() {
  const tooLarge = picker.files[0]?.size > Number(picker.dataset.largest);
  picker.setCustomValidity(tooLarge ? picker.dataset.tooLarge : "");
  picker.reportValidity();
}

picker.addEventListener("change", checkSize);
box.addEventListener("dragover", (event) => {
  event.preventDefault();
  box.classList.add("over");
});
box.addEventListener("dragleave", () => box.classList.remove("over"));
box.addEventListener("drop", (event) => {
  event.preventDefault();
  box.classList.remove("over");
  picker.files = event.dataTransfer.files;
  checkSize();
});
