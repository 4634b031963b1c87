/** Words that say nothing of which tool is meant. */
export const STOP_WORDS = `a about all an and any are as at be been by called can could did do does each for from had has
  have i if in into is it its just m me my named of on one or our please re s so some t than that the their them then
  there these they this those to up us ve want was we were will with would you your`;

/** Each line is what people say, and after the colon what tools call it. */
export const SYNONYMS = `
  create make add new insert start open set file submit write leave post raise define: create add post new
  get show read see view display fetch retrieve open print look give load check what which who how: get retrieve read list
  list every which who: list
  search find look locate lookup where filter query: search find query
  update change edit modify rename set mark replace fix patch: update edit patch
  delete remove drop erase trash discard forget clear rid: delete remove
  send tell notify say post publish: send post message
  save store: write create
  run execute: run execute evaluate
  go visit browse open: navigate
  stop quit shut cancel: stop close cancel
  reply answer respond response: reply
  folder dir: directory
  repo: repository
  pr: pull request
  mr: merge request
  bug ticket: issue
  row entry: record
  column field property: column field property
  people person member account who: user
  doc document: page document
  picture photo: image screenshot
  link url: link url
  mail email: mail email
  meeting appointment: event
  db: database
  remember: memory
  latitude longitude: coordinates
  far: distance`;
