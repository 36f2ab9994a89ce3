gpubench_library(report
  ceilings.cpp commands.cpp conclusion.cpp csv.cpp document.cpp figure.cpp files.cpp html.cpp join.cpp
  markdown.cpp naming.cpp outline.cpp parties.cpp price.cpp provenance.cpp report.cpp tables.cpp
  text.cpp tradeoffs.cpp
  figures/heat_maps.cpp figures/memory.cpp figures/schemes.cpp
  draw/bars.cpp draw/canvas.cpp draw/gnuplot.cpp draw/heat_map.cpp draw/scale.cpp draw/series.cpp)
gpubench_embed(report page.css)
target_link_libraries(gpubench_report PUBLIC gpubench_eval)
# Reading the records takes longer than anything here, and it builds faster so.
target_compile_options(gpubench_report PRIVATE -Og)
