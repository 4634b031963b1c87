export { errorForEndUser, eventForEndUser, messageForEndUser, type Visibility } from "./end-user.js";
