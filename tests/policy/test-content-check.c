#include "weir-content-check.h"

#include <string.h>

#include "weir-file-name.h"

#define HTML "text/html; charset=utf-8"
#define PAGE "<!DOCTYPE html><html><head><title>Virus scan warning</title></head><body>No.</body>"
#define FORM                                                                                       \
  "<html><title>Log In</title><form method=post><input name=u><input type=\"password\"></form>"
#define POINTER "version https://git-lfs.github.com/spec/v1\noid sha256:4d7a21\nsize 12345\n"
#define PNG "\x89PNG\r\n\x1a\n"
#define ZIP "PK\x03\x04"

typedef struct
{
  const char *url;
  const char *type;
  const char *body;
  const char *reason; /* Words of the error; NULL if it is the file. */
  const char *final_url;
  const char *suggested_name;
  const char *earlier_name;
} Case;

static WeirContent
check (const Case *test, gboolean keep_anyway, gboolean whole)
{
  WeirReplyFacts reply = { .content_type = (char *) test->type,
                           .final_url = (char *) test->final_url,
                           .suggested_name = (char *) test->suggested_name };
  g_autofree char *asked = weir_file_name_choose (&(WeirFileNameHints){ test->url }, "");
  g_autofree char *named = weir_file_name_choose (
      &(WeirFileNameHints){ test->url, test->final_url, NULL, test->suggested_name }, "");

  return weir_content_check (&(WeirContentClues){ .url = test->url,
                                                  .asked_name = asked,
                                                  .earlier_name = test->earlier_name,
                                                  .reply = &reply,
                                                  .reply_name = named,
                                                  .start = (const guint8 *) test->body,
                                                  .size = strlen (test->body),
                                                  .whole = whole,
                                                  .keep_anyway = keep_anyway });
}

static const Case wrong[] = {
  { "http://h/a.nc", HTML, PAGE, "Virus scan warning" },
  { "http://h/a.csv", "application/octet-stream", PAGE, "web page" },
  { "http://h/a.nc", HTML, "<h2>No such dataset</h2>", "No such dataset" },
  { "http://h/uc?export=download&id=A", HTML, PAGE, "Virus scan warning" },
  { "http://h/get.php?file=d.nc", HTML, PAGE, "web page" },
  { "http://h/records/7/files/d.zip/content", HTML, PAGE, "web page" },
  { "http://h/get?id=7", HTML, PAGE, "web page", .earlier_name = "data.nc" },
  { "http://h/get?id=7", HTML, PAGE, "web page", .suggested_name = "data.nc" },
  { "http://h/api/datafile/123", HTML, FORM, "sign in", "http://sso/login" },
  { "http://h/a.tif", "application/json", "{\"error\": \"Token expired\"}", "Token expired" },
  { "http://h/a.zip", "text/plain", "Quota exceeded\n", "Quota exceeded" },
  { "http://h/a.csv", "text/csv", "{\"error\": \"Over quota\"}", "Over quota" },
  { "http://h/a.h5", "application/xml", "<Error><Message>Denied</Message></Error>", "Denied" },
  { "http://h/a.bin", "text/plain", "Your session has expired. Please log in again.", "session" },
  { "http://h/a.csv", NULL, "403 Forbidden\n", "Forbidden" },
  { "http://h/get?id=7", "application/json", "{\"error\":\"session expired\"}", "session" },
  { "http://h/get?id=7", HTML, FORM, "sign-in" },
  { "http://h/r_1.fastq.gz", NULL, "", "empty" },
  { "http://h/a.PNG", "image/png", "", "empty" },
  { "http://h/model.safetensors", "text/plain", POINTER, "Git LFS" },
  { "http://h/table.csv", "application/octet-stream", POINTER, "Git LFS" },
};

static const Case honest[] = {
  { "http://h/a.json", "application/json", "{\"error\": \"A member like any other\"}" },
  { "http://h/scan.pcd", "text/plain", "# .PCD v0.7\nVERSION 0.7\n" },
  { "http://h/scene.hdr", "text/plain", "ENVI\nsamples = 512\n" },
  { "http://h/chip.CEL", "text/plain", "[CEL]\nVersion=3\n" },
  { "http://h/about", HTML, PAGE },
  { "http://h/about.html", HTML, PAGE },
  { "http://h/about", HTML, PAGE, NULL, "http://www.h/en/about/" },
  { "http://h/login", HTML, FORM },
  { "http://h/form.html", HTML, FORM },
  { "http://h/a.log", "text/plain", "12:00 session expired\n12:01 signed in\n" },
  { "http://h/a.txt", "text/plain", "The forbidden lines of oxygen were not found.\n" },
  { "http://h/login", HTML, FORM, NULL, "https://h/login" },
  { "http://h/uc?export=download&id=A", HTML, PAGE, .suggested_name = "notes.html" },
  { "http://h/api/items", "application/json", "{\"error\": null}" },
  { "http://h/a.json", "application/json", "{\"error\": \"is a word\"}" },
  { "http://h/_SUCCESS", NULL, "" },
  { "http://h/empty.csv", "text/csv", "" },
  { "http://h/a.jpg", "image/jpeg", PNG },
  { "http://h/a.zip", HTML, ZIP },
  { "http://h/a.csv", HTML, "a,b\n1,2\n" },
  { "http://h/a.svg", "image/svg+xml", "<svg xmlns='http://www.w3.org/2000/svg'/>" },
  { "http://h/a.pdf", "text/plain", "%PDF-1.4\n1 0 obj\n" },
  { "http://h/a.fits", "text/plain", "SIMPLE  =                    T" },
  { "http://h/a.ppm", "text/plain", "P3 1 1 255 0 0 0\n" },
};

static void
test_wrong_files (void)
{
  for (gsize i = 0; i < G_N_ELEMENTS (wrong); i++)
    {
      g_autoptr (GError) error = check (&wrong[i], FALSE, TRUE).error;

      g_test_message ("%s", wrong[i].url);
      g_assert_nonnull (error);
      g_assert_nonnull (strstr (error->message, wrong[i].reason));
      g_assert_null (check (&wrong[i], TRUE, TRUE).error);
    }
}

static void
test_honest_files (void)
{
  for (gsize i = 0; i < G_N_ELEMENTS (honest); i++)
    {
      g_test_message ("%s", honest[i].url);
      g_assert_no_error (check (&honest[i], FALSE, TRUE).error);
    }
}

static void
test_a_slow_start_lets_nothing_through (void)
{
  for (gsize i = 0; i < G_N_ELEMENTS (wrong); i++)
    for (gsize size = 0; size <= strlen (wrong[i].body); size++)
      {
        g_autofree char *start = g_strndup (wrong[i].body, size);
        Case test = wrong[i];
        WeirContent content;

        test.body = start;
        content = check (&test, FALSE, FALSE);
        g_assert_true (content.undecided || content.error != NULL);
        g_clear_error (&content.error);
      }
}

static void
test_placeholders (void)
{
  g_assert_true (
      check (&(Case){ "http://h/1.jpg", NULL, PNG, NULL, "http://h/gone.png" }, FALSE, TRUE)
          .placeholder);
  g_assert_false (
      check (&(Case){ "http://h/1.jpg", NULL, PNG, NULL, "http://g/ab.jpeg" }, FALSE, TRUE)
          .placeholder);
  g_assert_false (check (&(Case){ "http://h/1.jpg", NULL, PNG, NULL, "http://g/0a1b" }, FALSE, TRUE)
                      .placeholder);
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/content-check/wrong-files", test_wrong_files);
  g_test_add_func ("/content-check/honest-files", test_honest_files);
  g_test_add_func ("/content-check/slow-start", test_a_slow_start_lets_nothing_through);
  g_test_add_func ("/content-check/placeholders", test_placeholders);
  return g_test_run ();
}
