/* This kind lists the reads of a project, a sample or a run in the European Nucleotide Archive,
 * which also holds the public runs of NCBI's SRA and of DDBJ. */

#include "config.h"

#include <glib/gi18n-lib.h>
#include <string.h>

#include "weir-checksum.h"
#include "weir-source-kind.h"
#include "weir-url.h"

/* A run's files are taken in the first of these forms that it has. */
static const char *const forms[] = { "fastq", "submitted", "sra" };

static WeirNextRequest
make_first_request (WeirListing *listing, const char *address, GStrv parts)
{
  const char *accession = weir_listing_keep (listing, g_ascii_strup (parts[1], -1));

  return (WeirNextRequest){
    .url = weir_listing_print (
        listing,
        "https://www.ebi.ac.uk/ena/portal/api/filereport?accession=%s&result=read_run&format=json"
        "&limit=0&fields=run_accession,fastq_ftp,fastq_md5,fastq_bytes,submitted_ftp,submitted_md5,"
        "submitted_bytes,sra_ftp,sra_md5,sra_bytes",
        accession),
    .top = accession
  };
}

/* Returns the values that the member FORM_@fact joins with semicolons, or NULL if it is missing. */
static GStrv
dup_values (JsonObject *run, const char *form, const char *fact)
{
  g_autofree char *name = g_strconcat (form, "_", fact, NULL);
  const char *text = weir_json_get_string (run, name);

  return text != NULL ? g_strsplit (text, ";", -1) : NULL;
}

/* A path has no scheme, and may have a bare "#". Submitters give their files any name, so those go
 * into a folder for their run. */
static void
read_files (WeirListing *listing, JsonObject *run, const char *accession, const char *form)
{
  g_auto (GStrv) paths = dup_values (run, form, "ftp");
  g_auto (GStrv) sums = dup_values (run, form, "md5");
  g_auto (GStrv) sizes = dup_values (run, form, "bytes");
  guint count = paths != NULL ? g_strv_length (paths) : 0;
  gboolean has_sizes = sizes != NULL && g_strv_length (sizes) == count;

  if (paths == NULL || (count > 0 && (sums == NULL || g_strv_length (sums) != count)))
    {
      weir_source_kind_fail_shape (listing);
      return;
    }

  for (guint i = 0; i < count && weir_listing_goes_on (listing); i++)
    {
      const char *path = weir_listing_unescape (listing, paths[i]);
      WeirEntry file = {
        .url =
            weir_listing_print (listing, "https://%s", weir_listing_escape (listing, path, FALSE)),
        .name = weir_listing_get_last_part (listing, path, accession),
        .checksum = weir_listing_keep (listing, weir_checksum_parse_named ("md5", sums[i])),
        .size = has_sizes ? MAX (g_ascii_strtoll (sizes[i], NULL, 10), 0) : 0,
      };

      if (g_str_equal (form, "submitted"))
        file.name = weir_listing_print (listing, "%s/%s", accession, file.name);
      if (paths[i][0] != '\0')
        weir_listing_add_file (listing, file);
    }
}

/* Returns the number of the form in which @run has files, or else the number of forms. */
static gsize
read_run (WeirListing *listing, JsonObject *run, const char *accession)
{
  guint n_before = listing->files->len;

  for (gsize i = 0; i < G_N_ELEMENTS (forms); i++)
    {
      read_files (listing, run, accession, forms[i]);
      if (listing->files->len > n_before)
        return i;
    }
  return G_N_ELEMENTS (forms);
}

static void
read_json (WeirListing *listing, JsonObject *object)
{
  g_autoptr (GPtrArray) runs = weir_source_kind_list_entries (listing, object, WEIR_SOURCE_ARRAY);
  g_autoptr (GString) without_fastq = g_string_new (NULL);
  g_autoptr (GString) without_files = g_string_new (NULL);

  for (guint i = 0; i < runs->len && weir_listing_goes_on (listing); i++)
    {
      const char *accession = weir_json_get_string (runs->pdata[i], "run_accession");
      gsize form = accession != NULL ? read_run (listing, runs->pdata[i], accession) : 0;
      GString *names = form < G_N_ELEMENTS (forms) ? without_fastq : without_files;

      if (accession == NULL)
        weir_source_kind_fail_shape (listing);
      else if (form > 0)
        g_string_append_printf (names, "%s%s", names->len > 0 ? ", " : "", accession);
    }

  if (without_fastq->len > 0)
    weir_listing_remark (listing, _ ("runs that have no FASTQ, and come in another form: %s"),
                         without_fastq->str);
  /* A pipeline must not take a study with runs missing for the whole study. */
  if (without_files->len > 0)
    weir_listing_fail (listing, _ ("runs that have no public files: %s"), without_files->str);
  if (runs->len == 0)
    weir_listing_fail (listing, _ ("ENA has no public runs under this accession"));
}

const WeirSourceKind weir_source_ena = {
  .name = "ena",
  .is_evident = TRUE,
  .page_marks = { "ebi.ac.uk/ena/", "ncbi.nlm.nih.gov/" },
  .pattern = "^https?://(?:www\\.)?(?:ebi\\.ac\\.uk/ena/(?:browser|data)/view/|"
             "ncbi\\.nlm\\.nih\\.gov/(?:sra|bioproject|biosample)(?:/|/?\\?term=))"
             "(" WEIR_ACCESSION ")/?(?:[?#&].*)?$",
  .make_first_request = make_first_request,
  .read_json = read_json
};
