#pragma once

#include "weir-import.h"
#include "weir-table-row.h"

G_BEGIN_DECLS

/* A line with more URLs than this is a list, not a row. */
#define WEIR_MAX_URL_COLUMNS 20

/* These are the reasons to think that a sample is a table, the weakest first. */
typedef enum
{
  WEIR_EVIDENCE_NONE,
  WEIR_EVIDENCE_ROWS,
  WEIR_EVIDENCE_HEADER,
} WeirEvidence;

/* A WeirTableSniffer splits the start of a list at one delimiter, and judges whether the result is
 * a table. It looks for the column with the most URLs, and then for a header above that column.
 *
 * The caller makes one sniffer for each possible delimiter, and keeps the best. */
typedef struct
{
  const WeirImport *import; /* (unowned) */
  char delimiter;
  GPtrArray *rows;      /* (owned) Each element is a WeirTableRow. */
  WeirCellTest is_link; /* This test says what counts as a URL in this sample. */
  int column; /* This is the user's column, or else the column with the most URLs, or else -1. */
  int header; /* This is the index of the header in @rows, or -1. */
  WeirEvidence evidence;
  gboolean chosen;   /* The sample has the column that the user asked for. */
  guint likely_rows; /* This many lines look like rows of a table. */
  guint sure_rows;   /* This many of the likely rows can be nothing but rows. */
} WeirTableSniffer;

WeirTableSniffer
weir_table_sniffer_make (const WeirImport *import, const char *sample, char delimiter);
void weir_table_sniffer_clear (WeirTableSniffer *sniffer);
/* Returns, for each column, how many of its cells below the header pass @test. */
GArray *weir_table_sniffer_count_by_column (const WeirTableSniffer *sniffer, WeirCellTest test);
/* Returns the column whose heading or number is @wanted, or -1. If @wanted is a heading, sets
 * @header to the index of its row. */
int
weir_table_sniffer_find_column (const WeirTableSniffer *sniffer, const char *wanted, int *header);
const WeirTableRow *weir_table_sniffer_get_header (const WeirTableSniffer *sniffer);
/* Returns whether the cell, as a heading, says that URLs are below it, as "URL" and "fastq_ftp"
 * do. */
gboolean weir_table_sniffer_names_links (const WeirTableRow *row, int column);
/* Returns whether @sniffer has the better delimiter. Finding the user's column counts most, then
 * finding a header, then the width of that header, and then the number of rows. */
gboolean weir_table_sniffer_is_better (const WeirTableSniffer *sniffer,
                                       const WeirTableSniffer *other);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (WeirTableSniffer, weir_table_sniffer_clear)

G_END_DECLS
