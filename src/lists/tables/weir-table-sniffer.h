#pragma once

#include "weir-import.h"
#include "weir-table-row.h"

G_BEGIN_DECLS

/* A line with more URLs than this is a list, not a row. */
#define WEIR_MAX_URL_COLUMNS 20

/* Why the sample is thought to be a table, weakest first. */
typedef enum
{
  WEIR_EVIDENCE_NONE,
  WEIR_EVIDENCE_ROWS,
  WEIR_EVIDENCE_HEADER,
} WeirEvidence;

/* The sample as one delimiter splits it. */
typedef struct
{
  const WeirImport *import;
  char delimiter;
  GPtrArray *rows;      /* Owned WeirTableRows. */
  WeirCellTest is_link; /* What counts as a URL in this sample. */
  int column;           /* The one with the most URLs, or the user's; -1 if none. */
  int header;           /* An index into rows, or -1. */
  WeirEvidence evidence;
  gboolean chosen;   /* It has the column that the user asked for. */
  guint likely_rows; /* Lines that look like rows of a table. */
  guint sure_rows;   /* Those of them that can be nothing else. */
} WeirTableSniffer;

WeirTableSniffer
weir_table_sniffer_make (const WeirImport *import, const char *sample, char delimiter);
void weir_table_sniffer_clear (WeirTableSniffer *sniffer);
/* For each column, how many of its cells below the header pass @test. */
GArray *weir_table_sniffer_count_by_column (const WeirTableSniffer *sniffer, WeirCellTest test);
/* The column with this heading or number, or -1. For a heading, it sets the index of its row. */
int
weir_table_sniffer_find_column (const WeirTableSniffer *sniffer, const char *wanted, int *header);
const WeirTableRow *weir_table_sniffer_get_header (const WeirTableSniffer *sniffer);
/* Whether this cell, as a heading, says that URLs are below it: "URL", "fastq_ftp". */
gboolean weir_table_sniffer_names_links (const WeirTableRow *row, int column);
/* The better delimiter finds the user's column; else a header, the wider; else more rows. */
gboolean weir_table_sniffer_is_better (const WeirTableSniffer *sniffer,
                                       const WeirTableSniffer *other);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (WeirTableSniffer, weir_table_sniffer_clear)

G_END_DECLS
