"""`loopkit site`: builds the workbook as a static JupyterLite site."""
