/** The built page: one document with its script and styles inside. */
export const html: string;
/** Allows that script, those styles and requests to the page's own origin, and nothing else. */
export const contentSecurityPolicy: string;
