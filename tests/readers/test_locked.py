import io

import docx
from fpdf import FPDF
from PIL import Image

from tests.readers.files import read_one, saved


def test_encrypted_files_say_so():
    pdf = FPDF()
    pdf.set_encryption(owner_password="owner", user_password="user")
    pdf.add_page()
    office = b"\xd0\xcf\x11\xe0" + "EncryptedPackage".encode("utf-16-le")
    for name, content in [("a.pdf", bytes(pdf.output())), ("a.docx", office), ("a.xlsx", office)]:
        assert read_one(name, content).reason.startswith(f"{name} is encrypted.")


def test_scans_ask_for_text_recognition():
    image, pdf, document = io.BytesIO(), FPDF(), docx.Document()
    Image.new("L", (8, 8)).save(image, "png")
    pdf.add_page()
    pdf.image(image)
    document.add_picture(image)
    assert "OCR" in read_one("a.pdf", bytes(pdf.output())).reason
    assert "OCR" in read_one("a.docx", saved(document)).reason
