// Package manual has only tests, which hold the repository's Markdown pages to
// the files and headings that they link to. They follow no link to another site.
package manual
