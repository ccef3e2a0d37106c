from fpdf import FPDF

from tests.readers.files import FAN, paragraphs_of, pdf_of, read_one


def lines(*texts):
    return [("text", text) for text in texts]


def test_pdf_rejoins_a_split_word():
    page = lines("The model is a well-", "known aid to the classifi-", "cation of text.")
    assert paragraphs_of("a.pdf", pdf_of([page])) == [
        "The model is a well-known aid to the classification of text."
    ]


def test_pdf_paragraph_runs_on_under_headers_and_footers():
    class Report(FPDF):
        def header(self):
            self.cell(0, 10, "Northwind annual report", new_x="LMARGIN", new_y="NEXT")

        def footer(self):
            self.set_y(-15)
            self.cell(0, 10, f"Confidential, page {self.page_no()}")

    text = " ".join(
        f"Pump {'abcdefg'[n % 7] * (n % 11 + 1)} moves heat indoors," for n in range(400)
    )
    pdf = Report()
    pdf.set_font("Helvetica", size=11)
    pdf.add_page()
    pdf.multi_cell(0, 6, text)
    assert pdf.pages_count > 2
    assert paragraphs_of("a.pdf", bytes(pdf.output())) == [text]


def test_pages_made_from_one_template_keep_their_sentences():
    pages = [lines(f"Pump {number} moves heat into the house.", FAN) for number in range(5)]
    text = read_one("a.pdf", pdf_of(pages)).text
    assert (text.count("moves heat"), text.count(FAN)) == (5, 5)
