// Draws the charts with Chart.js, in the colours of the style sheet.
"use strict";

(() => {
  const styles = getComputedStyle(document.body);
  const colour = (name) => () => styles.getPropertyValue(`--${name}`).trim();
  const dataOf = (name) => JSON.parse(document.getElementById(`${name}-data`)?.textContent ?? null);
  const percent = (share) => `${+(100 * share).toFixed(1)}%`;
  const count = (value) => Math.round(value).toLocaleString("en");
  const COLOURS = 8;

  Object.assign(Chart.defaults, { animation: false, maintainAspectRatio: false, locale: "en" });
  Object.assign(Chart.defaults.interaction, { mode: "index", intersect: false });
  Chart.defaults.font.family = styles.fontFamily;

  const axis = (title, { ticks, grid, ...others } = {}) => ({
    title: { display: Boolean(title), text: title, color: colour("muted") },
    ticks: { color: colour("muted"), maxRotation: 0, autoSkipPadding: 16, ...ticks },
    grid: { color: colour("line"), ...grid },
    border: { display: false },
    beginAtZero: true,
    ...others,
  });
  const PLAIN = { grid: { display: false } };

  const line = (label, data, hue, others) => ({
    type: "line",
    label,
    data,
    borderColor: colour(`series-${hue}`),
    backgroundColor: colour(`series-${hue}`),
    borderWidth: 2,
    pointRadius: 2,
    spanGaps: true,
    clip: false,
    ...others,
  });

  function drawTimeline({ periods, documents, series }) {
    const boxes = Array.from(document.querySelectorAll("#timeline-topics input"));
    const bars = {
      type: "bar",
      label: "Documents",
      data: documents,
      yAxisID: "documents",
      backgroundColor: colour("wash"),
      maxBarThickness: 64,
      order: 1,
    };
    const label = ({ dataset, raw, dataIndex }) =>
      dataset.counts
        ? `${dataset.label}: ${percent(raw)} (${count(dataset.counts[dataIndex])})`
        : `${dataset.label}: ${count(raw)}`;
    const chart = new Chart("timeline-chart", {
      data: { labels: periods, datasets: [] },
      options: {
        scales: {
          x: axis("", { ...PLAIN, type: "category", offset: true }),
          y: axis("", { ticks: { callback: percent, maxTicksLimit: 7 } }),
          documents: axis("Documents", { ...PLAIN, position: "right", ticks: { precision: 0 } }),
        },
        plugins: { legend: { display: false }, tooltip: { callbacks: { label } } },
      },
    });
    const hues = new Map();
    const update = () => {
      // A topic keeps its colour while it is shown, and a new one takes the first that is free.
      for (const box of boxes.filter((own) => !own.checked)) hues.delete(box);
      for (const box of boxes.filter((own) => own.checked && !hues.has(own))) {
        let hue = 0;
        while (Array.from(hues.values()).includes(hue)) hue += 1;
        hues.set(box, hue);
        box.style.accentColor = `var(--series-${hue % COLOURS})`;
      }
      const lines = Array.from(hues, ([box, hue]) => {
        const { name, shares, counts } = series[boxes.indexOf(box)];
        return line(name, shares, hue % COLOURS, { counts });
      });
      chart.data.datasets = [...lines, bars];
      chart.update();
    };
    document.getElementById("timeline-topics").addEventListener("change", update);
    update();
  }

  function drawCurve(epochs) {
    const curve = (label, column, hue, others) =>
      line(label, epochs.map((epoch) => epoch[column]), hue, {
        pointRadius: epochs.map((epoch) => (epoch.kept ? 4 : 0)),
        ...others,
      });
    const dashed = { borderDash: [5, 4] };
    const datasets = [
      curve("Loss", "loss", 1),
      curve("Validation loss", "validation_loss", 1, dashed),
      curve("Accuracy", "accuracy", 0, { yAxisID: "accuracy" }),
      curve("Validation accuracy", "validation_accuracy", 0, { ...dashed, yAxisID: "accuracy" }),
    ].filter(({ data }) => data[0] !== null);
    const ticks = { callback: percent, stepSize: 0.25 };
    const labels = { boxWidth: 22, boxHeight: 0, color: colour("muted")() };
    new Chart("curve-chart", {
      type: "line",
      data: { labels: epochs.map((epoch) => epoch.epoch), datasets },
      options: {
        scales: {
          x: axis("Epoch", PLAIN),
          y: axis("Loss"),
          accuracy: axis("Accuracy", { ...PLAIN, position: "right", max: 1, ticks }),
        },
        plugins: { legend: { position: "bottom", labels } },
      },
    });
  }

  if (dataOf("timeline")) drawTimeline(dataOf("timeline"));
  if (dataOf("curve")) drawCurve(dataOf("curve"));
  matchMedia("(prefers-color-scheme: dark)").addEventListener("change", () =>
    Object.values(Chart.instances).forEach((chart) => chart.update()),
  );
})();
