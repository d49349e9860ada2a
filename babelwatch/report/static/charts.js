// Charts, drawn by Plotly from the figures that the page holds as data.

const plotly = once(() => {
  document.head.append(element("script", {}, document.getElementById("plotly-source").textContent));
  return window.Plotly;
});

const AXIS = { automargin: true, fixedrange: true, gridcolor: "#e6e9ed", zerolinecolor: "#aab2bd" };

function drawChart(figure, { data, layout, key }) {
  const { fontFamily, color } = getComputedStyle(document.body);
  const canvas = element("div", { role: "img", "aria-label": figure.getAttribute("aria-label") });
  figure.replaceChildren(canvas, element("p", { class: "legend" }, key));
  const traces = data.map((trace) => ({ type: "scatter", hoverinfo: "text", cliponaxis: false, ...trace }));
  const styled = {
    showlegend: true,
    ...layout,
    xaxis: { ...AXIS, ticklabelstandoff: 6, ...layout.xaxis },
    yaxis: { ...AXIS, ticklabelstandoff: 10, ...layout.yaxis },
    font: { family: fontFamily, size: 13, color },
    // With only xref set, Plotly would take the legend's width out of the plot's.
    legend: { orientation: "h", xref: "container", yref: "container", x: 0, y: 1, yanchor: "top" },
    margin: { t: 12, r: 24, b: 50, l: 56 },
    hoverlabel: { bgcolor: "#fff", align: "left" },
    hovermode: "closest",
    dragmode: false,
  };
  plotly().newPlot(canvas, traces, styled, { displayModeBar: false, responsive: true });
  canvas.on("plotly_click", ({ points: [point] }) => point.customdata && openExamples(point.customdata));
}
