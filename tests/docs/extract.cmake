# cmake -DPAGE=<page.md> -DOUTPUT=<file> [-DFRAGMENTS=ON] [-DLANGUAGE=cpp] -P extract.cmake
#
# Writes a page's blocks in that language, by default C. A comment of the form /* name == value */ is
# a claim: a block that makes any becomes a test of them. Other blocks stay as they are, for the includer to call.
#
# With FRAGMENTS a block is statements, and gets a function around it. The exceptions are a block
# that has a #define, and whatever precedes a line /* ... */.

cmake_minimum_required(VERSION 3.25)

# The text stays in strings throughout, because C's semicolons would split a list.
file(READ "${PAGE}" rest)
set(code "")
set(line 1)
if(NOT LANGUAGE)
  set(LANGUAGE c)
endif()

# Moves what precedes `mark`, and the mark, out of `rest`. Sets `taken` to the former.
function(take_until mark)
  string(FIND "${rest}" "${mark}" at)
  if(at EQUAL -1)
    message(FATAL_ERROR "${PAGE}:${line}: this block has no end")
  endif()
  string(SUBSTRING "${rest}" 0 ${at} taken)
  string(LENGTH "${taken}${mark}" length)
  string(SUBSTRING "${rest}" ${length} -1 rest)
  string(REGEX REPLACE "[^\n]" "" newlines "${taken}${mark}")
  string(LENGTH "${newlines}" lines)
  math(EXPR line "${line} + ${lines}")
  return(PROPAGATE taken rest line)
endfunction()

while(rest MATCHES "\n```${LANGUAGE}\n")
  take_until("\n```${LANGUAGE}\n")
  set(first ${line})
  take_until("\n```")
  string(REGEX REPLACE "/\\* ([a-z_.]+) == ([^*\n]+) \\*/" "CLAIM(\\1, \\2);" checked "${taken}")
  set(block "#line ${first} \"${PAGE}\"\n${checked}\n")
  if(FRAGMENTS AND NOT taken MATCHES "\n#define ")
    set(opening "void line_${first}(void) {")
    string(REPLACE "\n/* ... */\n" "\n${opening}\n" body "${block}")
    if(body STREQUAL block)
      set(body "${opening}\n${block}")
    endif()
    string(APPEND code "${body}}\n")
  elseif(checked STREQUAL taken)
    string(APPEND code "${block}")
  else()
    string(APPEND code "TEST(line_${first}) {\n${block}}\n")
  endif()
endwhile()
file(WRITE "${OUTPUT}" "${code}")
